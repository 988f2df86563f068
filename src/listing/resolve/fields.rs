//! Resolves what follows a dot: a field of a record, a part of the given tree, or something of another process.

use super::{Meaning, Resolver, Within};
use crate::listing::expression::{BuiltIn, Expression, Fact, Form};
use crate::listing::symbol::Symbol;
use crate::listing::syntax::{self, Form as Written, Name};
use crate::listing::value::Value;

impl<'a> Resolver<'a> {
    fn is_field(&self, name: &Name) -> bool {
        !self.resolved.program.field_positions(&name.text).is_empty()
    }

    /// The slot of the variable called `name` in some role, with the name of that role.
    pub(super) fn variable_of_role(&self, name: &Name) -> Option<(usize, &str)> {
        let roles =
            self.scopes.iter().filter(|scope| scope.outer.is_some()).zip(&self.resolved.roles);
        roles.filter(|_| self.scope().layer.is_none()).find_map(|(scope, role)| {
            match scope.names.get(&name.text)? {
                (Meaning::Variable(slot), _) => Some((*slot, role.name.as_str())),
                _ => None,
            }
        })
    }

    /// The key that `field` stands for in `v.field := E`.
    pub(super) fn key(&mut self, field: &Name) -> Form {
        if !self.is_field(field) && !self.is_in_unread_line(&field.text) {
            self.wrong(field.span, say!("field-not-assignable"), say!("field-not-assignable-help"));
        }
        Form::Literal(Value::Symbol(Symbol::field(&field.text)))
    }

    pub(super) fn field(&mut self, owner: &'a syntax::Expression, field: &Name) -> Form {
        let whole = owner.span.to(field.span);
        if let Written::Name(name) = &owner.form
            && self.local(name).is_none()
            && !self.names.contains_key(name.text.as_str())
        {
            if name.text == "self" {
                self.wrong(whole, say!("self-needless"), say!("write-instead", code = field.text));
                return Form::Unresolved;
            }
            if self.built_in(name, &[("tree", ())]).is_some() {
                return self.given_tree(name, field);
            }
        }
        let owner = self.expression(owner);
        let variable = match self.names.get(field.text.as_str()) {
            Some(&(Meaning::Variable(slot), _)) => Some(slot),
            _ => self.variable_of_role(field).map(|found| found.0),
        };
        let is_of_process = variable.is_some_and(|slot| !self.shared_slots.contains(&slot))
            || variable.is_none() && field.text == "id";
        // Without shared state, only a property or a function that it calls can mean a process.
        let sees_others = self.resolved.program.has_shared_state
            || matches!(self.within, Within::Function | Within::Property);
        if self.is_field(field) && !(is_of_process && sees_others) {
            return Form::Index(Box::new([
                owner,
                Expression { form: self.key(field), span: field.span },
            ]));
        }
        if is_of_process {
            self.resolved.program.reads_id |= variable.is_none();
            return Form::VariableOf(Box::new(owner), variable);
        } else if variable.is_some() {
            self.wrong(
                whole,
                say!("shared-of-process", name = field.text),
                say!("write-instead", code = field.text),
            );
        } else if let Some(built_in) = self.built_in(
            field,
            &[
                ("neighbours", BuiltIn::NeighboursOf),
                ("neighbors", BuiltIn::NeighboursOf),
                ("successor", BuiltIn::SuccessorOf),
                ("predecessor", BuiltIn::PredecessorOf),
            ],
        ) {
            return Form::BuiltIn(built_in, vec![owner]);
        } else if self.resolved.program.records.is_empty() {
            self.unknown("variable", field, say!("declare-variable-help", name = field.text));
        } else {
            self.unknown("field", field, say!("declare-field-help", record = self.spell("record")));
        }
        Form::Unresolved
    }

    /// Resolves `p.weight(j)`, which is the only method that has a value.
    pub(super) fn method(
        &mut self,
        owner: &'a syntax::Expression,
        name: &Name,
        arguments: &'a [syntax::Expression],
    ) -> Form {
        match (self.built_in(name, &[("weight", BuiltIn::WeightOf)]), arguments) {
            (Some(built_in), [other]) => {
                self.resolved.program.reads_weights = true;
                return Form::BuiltIn(
                    built_in,
                    vec![self.expression(owner), self.expression(other)],
                );
            }
            (Some(_), _) => {
                self.check_count(name, phrase!("count-of-arguments"), 1, arguments.len())
            }
            _ if self.scope().assembly.layers.is_empty() => self.no_method(name),
            _ => self.wrong(
                name.span,
                say!("layer-input-as-value"),
                say!("layer-input-as-value-help"),
            ),
        }
        Form::Unresolved
    }

    pub(super) fn no_method(&mut self, name: &Name) {
        let help = say!("no-such-method-help");
        self.wrong(name.span, say!("no-such-method", name = name.text), help);
    }

    fn given_tree(&mut self, tree: &Name, field: &Name) -> Form {
        let whole = tree.span.to(field.span);
        if self.problem().descriptor().builds_tree {
            self.wrong(whole, say!("tree-not-given"), say!("tree-not-given-help"));
        }
        let fact =
            self.built_in(field, &[("parent", Fact::TreeParent), ("children", Fact::TreeChildren)]);
        fact.map(|fact| self.fact_in_layer(fact, whole)).unwrap_or_else(|| {
            let help = say!(
                "tree-lacks-field-help",
                tree = tree.text,
                parent = self.spell("parent"),
                children = self.spell("children")
            );
            self.wrong(field.span, say!("tree-lacks-field", name = field.text), help);
            Form::Unresolved
        })
    }
}
