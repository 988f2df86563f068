//! The type of the result of each operation, from the types of its operands.
//!
//! These rules mirror what `run/operators.rs` and `run/built_ins.rs` do to values. A rule returns
//! `None` if its operation fails on all values of those types.

use itertools::Itertools;

use crate::listing::expression::{BuiltIn, Fact};
use crate::listing::syntax::{Comparison, Operator};
use crate::listing::types::{CollectionType, Scalar, Type};
use crate::listing::value::Shape::{self, List, Map, Set, Tuple};

/// The union of the results of the cases in which an operation works, if there is any such case.
fn union(cases: impl IntoIterator<Item = Type>) -> Option<Type> {
    cases.into_iter().reduce(|union, next| union.or(&next))
}

impl Type {
    /// Applies `rule` to each kind of collection that this type may be.
    fn by_collection(&self, rule: impl FnMut(&CollectionType) -> Option<Type>) -> Option<Type> {
        if self.is_any() {
            Some(Type::any())
        } else {
            union(self.collections().iter().filter_map(rule))
        }
    }

    fn may_be_number(&self) -> bool {
        self.may_be_integer() || self.may_be(Scalar::Infinity)
    }

    pub(super) fn members(&self) -> Option<Type> {
        self.by_collection(|whole| Some(whole.members()))
    }

    /// The type of `self[key]`. `position` is the value of the key, if that is known.
    pub(in crate::listing) fn index(&self, key: &Type, position: Option<i64>) -> Option<Type> {
        self.by_collection(|whole| match (whole.shape, position) {
            (Map, _) => Some(whole.parts[1].clone()),
            (Set, _) => None,
            (Tuple, Some(position)) => whole.parts.get(usize::try_from(position).ok()?).cloned(),
            _ => key.may_be_integer().then(|| whole.members()),
        })
    }

    /// The type of a field that has these `positions`, each given with the length of its record.
    pub(super) fn field(&self, positions: &[(usize, usize)]) -> Option<Type> {
        self.by_collection(|CollectionType { shape, parts }| {
            let fitting = positions.iter().filter(|at| *shape == Tuple && at.0 == parts.len());
            union(fitting.map(|at| parts[at.1].clone()))
        })
    }

    /// The type of `self[a..b]`. A map may have such a set as a key.
    pub(super) fn slice(&self) -> Option<Type> {
        self.by_collection(|CollectionType { shape, parts }| match shape {
            List => Some(Type::collection(List, parts.clone())),
            Map => Some(parts[1].clone()),
            Set | Tuple => None,
        })
    }

    /// The type of `self` after `self[keys[0]][keys[1]]… := value`.
    pub(super) fn assigned(&self, keys: &[Type], value: &Type) -> Option<Type> {
        let Some((key, deeper)) = keys.split_first() else { return Some(value.clone()) };
        if self.is_never() {
            return Some(Type::never());
        }
        self.by_collection(|CollectionType { shape, parts }| {
            let changed = || parts[parts.len() - 1].assigned(deeper, value);
            match shape {
                Map => Some(Type::collection(Map, vec![key.clone(), changed()?])),
                List if key.may_be_integer() => Some(Type::collection(List, vec![changed()?])),
                // The key of a field is a symbol, which does not say which part is changed.
                Tuple if key.may_be(Scalar::Symbol) => {
                    let changed =
                        parts.iter().map(|part| part.assigned(deeper, value).unwrap_or_default());
                    Some(Type::collection(Tuple, changed.collect()))
                }
                _ => None,
            }
        })
    }

    /// The type of what goes to the name at `position`, when `self` is unpacked into `count` names.
    pub(super) fn unpacked(&self, position: usize, count: usize) -> Option<Type> {
        self.by_collection(|whole| match whole.shape {
            List => Some(whole.members()),
            Tuple if whole.parts.len() == count => Some(whole.parts[position].clone()),
            _ => None,
        })
    }
}

pub(super) fn fact(fact: Fact) -> Type {
    let scalars: &[Scalar] = match fact {
        Fact::Processes
        | Fact::Role(_)
        | Fact::GhostOwners(_)
        | Fact::Crashed
        | Fact::Liars
        | Fact::Neighbours
        | Fact::TreeChildren => {
            return Type::set_of(Scalar::Process);
        }
        Fact::N | Fact::Proposal | Fact::Round => &[Scalar::Integer],
        Fact::Losses => &[Scalar::Integer, Scalar::Infinity],
        Fact::Me | Fact::Successor | Fact::Predecessor => &[Scalar::Process],
        Fact::TreeParent => &[Scalar::Process, Scalar::None],
        Fact::Id => &[Scalar::Id],
        Fact::Vote | Fact::Initiator | Fact::Fifo | Fact::NextRound => &[Scalar::Boolean],
    };
    scalars.iter().copied().map(Type::from).collect()
}

/// The type of a collection that is written with these parts. In a map, keys and values alternate.
pub(super) fn collection(shape: Shape, parts: Vec<Type>) -> Type {
    let every = |step, from| parts.iter().skip(from).step_by(step).cloned().collect();
    match shape {
        Tuple => Type::collection(shape, parts),
        Map => Type::collection(shape, vec![every(2, 0), every(2, 1)]),
        List | Set => Type::collection(shape, vec![every(1, 0)]),
    }
}

/// The rule for every binary operator but `and` and `or`.
pub(super) fn binary(operator: Operator, a: &Type, b: &Type) -> Option<Type> {
    use Operator::{Add, Divide, Modulo, Multiply, Range, Subtract};
    let are_integers = a.may_be_integer() && b.may_be_integer();
    match operator {
        Range => return are_integers.then(|| Type::set_of(Scalar::Integer)),
        Divide | Modulo => return are_integers.then(|| Scalar::Integer.into()),
        _ if a.is_any() || b.is_any() => return Some(Type::any()),
        _ => {}
    }
    let is_infinite = operator != Multiply && a.may_be(Scalar::Infinity) && b.may_be_integer()
        || operator == Add && a.may_be_number() && b.may_be(Scalar::Infinity);
    let scalars = [(are_integers, Scalar::Integer), (is_infinite, Scalar::Infinity)];
    let scalars = scalars.into_iter().filter(|case| case.0).map(|case| case.1.into());

    let same = |whole: &CollectionType| Type::collection(whole.shape, whole.parts.clone());
    let repeated = [(a, b), (b, a)]
        .into_iter()
        .filter(|(_, times)| operator == Multiply && times.may_be_integer())
        .filter_map(|(list, _)| {
            list.collections().iter().find(|whole| whole.shape == List).map(same)
        });

    // Joining tuples of several lengths would make ever more lengths, so that gives "any" at once.
    let is_one_length = a.collections().len() == 1 && b.collections().len() == 1;
    let pairs = a.collections().iter().cartesian_product(b.collections());
    let combined = pairs.filter_map(|(x, y)| match (operator, x.shape, y.shape) {
        (Add, Set, Set) | (Add, List, List) => {
            Some(Type::collection(x.shape, vec![x.parts[0].or(&y.parts[0])]))
        }
        (Add, Tuple, Tuple) if is_one_length => {
            Some(Type::collection(Tuple, [&x.parts[..], &y.parts].concat()))
        }
        (Add, Tuple, Tuple) => Some(Type::any()),
        (Multiply | Subtract, Set, Set) | (Subtract, List | Map, Set | List) => Some(same(x)),
        _ => None,
    });
    union(scalars.chain(repeated).chain(combined))
}

/// Whether `comparison` works on some values of these types.
pub(super) fn can_compare(comparison: Comparison, a: &Type, b: &Type) -> bool {
    let share = |shape| a.may_have_shape(shape) && b.may_have_shape(shape);
    match comparison {
        Comparison::In | Comparison::NotIn => b.may_be_collection(),
        Comparison::Equal | Comparison::Unequal => {
            let fits_all =
                |side: &Type| side.scalars().next().is_some() || side.may_have_shape(Tuple);
            fits_all(a) || fits_all(b) || [List, Set, Map].into_iter().any(share)
        }
        _ => {
            a.may_be_number() && b.may_be_number()
                || [Scalar::Boolean, Scalar::Symbol]
                    .iter()
                    .any(|&kind| a.may_be(kind) && b.may_be(kind))
                || [Tuple, List, Set].into_iter().any(share)
        }
    }
}

pub(super) fn built_in(built_in: BuiltIn, arguments: &[Type]) -> Option<Type> {
    if built_in == BuiltIn::WeightOf {
        return Some(Scalar::Integer.into());
    }
    let [only] = arguments else {
        // Only `min` and `max` take several arguments.
        let has_order =
            arguments.iter().all(|next| can_compare(Comparison::Less, &arguments[0], next));
        return has_order.then(|| arguments.iter().cloned().collect());
    };
    let number = |operand: &Type| match operand.may_be(Scalar::Infinity) {
        true => Type::from(Scalar::Integer).or(&Scalar::Infinity.into()),
        false => Scalar::Integer.into(),
    };
    match built_in {
        BuiltIn::Weight | BuiltIn::WeightOf => {
            only.may_be_integer().then(|| Scalar::Integer.into())
        }
        BuiltIn::SuccessorOf | BuiltIn::PredecessorOf => {
            only.may_be_integer().then(|| Scalar::Process.into())
        }
        BuiltIn::NeighboursOf => only.may_be_integer().then(|| Type::set_of(Scalar::Process)),
        BuiltIn::Last => {
            only.by_collection(|whole| whole.parts.last().filter(|_| whole.shape != Map).cloned())
        }
        BuiltIn::Abs => only.may_be_number().then(|| number(only)),
        BuiltIn::Size => only.members().map(|_| Scalar::Integer.into()),
        BuiltIn::All | BuiltIn::Any => only.members().map(|_| Scalar::Boolean.into()),
        BuiltIn::Min | BuiltIn::Max => only.members(),
        BuiltIn::Sum => only.members().map(|member| number(&member)),
        BuiltIn::Sorted => only.members().map(|member| Type::collection(List, vec![member])),
        BuiltIn::Head => {
            only.by_collection(|whole| whole.parts.first().filter(|_| whole.shape != Map).cloned())
        }
        BuiltIn::Tail => only.by_collection(|CollectionType { shape, parts }| match shape {
            Map => None,
            Tuple => Some(Type::collection(Tuple, parts.get(1..)?.to_vec())),
            List | Set => Some(Type::collection(*shape, parts.clone())),
        }),
    }
}
