//! Classes of values, kept in a union-find. Two places are in one class if values flow between them
//! or are compared. A class may hold integers and collections at once, and the parts of those
//! collections have classes of their own.

use std::collections::VecDeque;

use crate::listing::types::{CollectionType, Scalar, Type};
use crate::listing::value::Shape;
use crate::model::stamps::StampClass;

pub(super) type Class = usize;

/// How the integers of a class are used. It says nothing about the parts of its collections.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub(super) largest_constant: Option<i64>,
    pub(super) largest_raise: Option<i64>,
    /// A line that needs the exact value of these integers, and not only their order.
    pub(super) exact_at: Option<u32>,
}

#[derive(Debug, Default)]
struct Node {
    /// The class that this one has been merged into. It always has a lower number.
    parent: Option<Class>,
    usage: Usage,
    /// The members of a list or a set, and the keys of a map.
    member: Option<Class>,
    /// The values of a map.
    entry: Option<Class>,
    /// The parts of a tuple, by position. If something reaches them other than by a fixed
    /// position, as a loop does, there is a `member`, and they are all merged into that in the end.
    parts: Vec<Class>,
    /// The number of this class among the classes of stamps, if it is one.
    stamp: Option<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Classes(Vec<Node>);

impl Classes {
    pub(super) fn fresh(&mut self) -> Class {
        self.0.push(Node::default());
        self.0.len() - 1
    }

    /// Finds the class that stands for `of`, and halves the path that leads there.
    fn root(&mut self, mut of: Class) -> Class {
        while let Some(parent) = self.0[of].parent {
            let above = self.0[parent].parent.unwrap_or(parent);
            (self.0[of].parent, of) = (Some(above), above);
        }
        of
    }

    fn node(&mut self, of: Class) -> &mut Node {
        let root = self.root(of);
        &mut self.0[root]
    }

    pub(super) fn usage(&mut self, of: Class) -> &mut Usage {
        &mut self.node(of).usage
    }

    /// The class of what a loop over `whole` gives, whatever its shape.
    pub(super) fn member(&mut self, whole: Class) -> Class {
        self.child(whole, |node| &mut node.member)
    }

    pub(super) fn entry(&mut self, map: Class) -> Class {
        self.child(map, |node| &mut node.entry)
    }

    fn child(&mut self, whole: Class, slot: fn(&mut Node) -> &mut Option<Class>) -> Class {
        if let Some(known) = *slot(self.node(whole)) {
            return known;
        }
        let fresh = self.fresh();
        *slot(self.node(whole)).insert(fresh)
    }

    pub(super) fn part(&mut self, tuple: Class, position: usize) -> Class {
        if let Some(member) = self.node(tuple).member {
            return member;
        }
        while self.node(tuple).parts.len() <= position {
            let fresh = self.fresh();
            self.node(tuple).parts.push(fresh);
        }
        self.node(tuple).parts[position]
    }

    /// Merges two classes, and the classes of their parts. Returns `a`.
    pub(super) fn merge(&mut self, a: Class, b: Class) -> Class {
        let mut pending = vec![(a, b)];
        while let Some((a, b)) = pending.pop() {
            let (a, b) = (self.root(a), self.root(b));
            if a == b {
                continue;
            }
            let (kept, joined) = (a.min(b), a.max(b));
            let link = Node { parent: Some(kept), ..Node::default() };
            let mut old = std::mem::replace(&mut self.0[joined], link);
            let node = &mut self.0[kept];
            node.usage = Usage {
                largest_constant: node.usage.largest_constant.max(old.usage.largest_constant),
                largest_raise: node.usage.largest_raise.max(old.usage.largest_raise),
                exact_at: node.usage.exact_at.or(old.usage.exact_at),
            };
            pending
                .extend(node.member.zip(old.member).into_iter().chain(node.entry.zip(old.entry)));
            (node.member, node.entry) = (node.member.or(old.member), node.entry.or(old.entry));
            if node.parts.len() < old.parts.len() {
                std::mem::swap(&mut node.parts, &mut old.parts);
            }
            pending.extend(node.parts.iter().copied().zip(old.parts));
            if let Some(member) = node.member {
                pending.extend(node.parts.drain(..).map(|part| (member, part)));
            }
        }
        a
    }

    /// Numbers the classes of stamps, which are those that are raised and never needed exactly.
    /// No class may change after this, and the methods below may only be called after it.
    pub(super) fn settle(&mut self) -> Vec<StampClass> {
        for whole in 0..self.0.len() {
            if let Some(member) = self.0[whole].member {
                std::mem::take(&mut self.0[whole].parts)
                    .into_iter()
                    .for_each(|part| _ = self.merge(member, part));
            }
        }
        let mut stamps = Vec::new();
        for class in 0..self.0.len() {
            let root = self.root(class);
            let node = &mut self.0[class];
            node.parent = (root != class).then_some(root);
            if let Usage { largest_constant, largest_raise: Some(largest_raise), exact_at: None } =
                node.usage
            {
                node.stamp = Some(stamps.len());
                stamps.push(StampClass { anchor: largest_constant.unwrap_or(0), largest_raise });
            }
        }
        stamps
    }

    fn settled(&self, of: Class) -> &Node {
        &self.0[self.0[of].parent.unwrap_or(of)]
    }

    /// The number of `of` among the classes of stamps, if it is one.
    pub(super) fn stamp(&self, of: Class) -> Option<usize> {
        self.settled(of).stamp
    }

    /// The class of the part at `position` in a collection of this class and shape.
    pub(super) fn of_part(&self, whole: Class, shape: Shape, position: usize) -> Option<Class> {
        let node = self.settled(whole);
        match shape {
            Shape::Tuple => node.parts.get(position).copied().or(node.member),
            Shape::Map if position % 2 == 1 => node.entry,
            _ => node.member,
        }
    }

    /// `plain`, the type of the values of the class `of`, with "stamp" for each integer that is one.
    pub(super) fn with_stamps(&self, plain: &Type, of: Option<Class>) -> Type {
        let Some(of) = of.filter(|_| !plain.is_any()) else { return plain.clone() };
        let scalars = plain.scalars().map(|scalar| match scalar {
            Scalar::Integer if self.stamp(of).is_some() => Scalar::Stamp.into(),
            other => other.into(),
        });
        let collections = plain.collections().iter().map(|&CollectionType { shape, ref parts }| {
            let marked =
                |(position, part)| self.with_stamps(part, self.of_part(of, shape, position));
            Type::collection(shape, parts.iter().enumerate().map(marked).collect())
        });
        scalars.chain(collections).collect()
    }

    /// For each of `wholes`, if an integer within it is raised but is not a stamp, the line that
    /// needs its exact value.
    pub(super) fn obstacles(&self, wholes: &[Class]) -> Vec<Option<u32>> {
        self.find_within(wholes, |node| node.usage.largest_raise.and(node.usage.exact_at))
    }

    /// For each of `wholes`, the answer of `find` for itself or else for its nearest part that has
    /// one. Answers spread from parts to their owners, so each class is visited only once.
    fn find_within<T: Copy>(
        &self,
        wholes: &[Class],
        find: impl Fn(&Node) -> Option<T>,
    ) -> Vec<Option<T>> {
        let root = |of: &Class| self.0[*of].parent.unwrap_or(*of);
        let mut owners = vec![Vec::new(); self.0.len()];
        for (owner, node) in self.0.iter().enumerate() {
            let parts = node.parts.iter().chain(&node.member).chain(&node.entry);
            parts.for_each(|part| owners[root(part)].push(owner));
        }
        let mut found = Vec::from_iter(self.0.iter().map(find));
        let mut pending = VecDeque::from_iter((0..found.len()).filter(|&of| found[of].is_some()));
        while let Some(part) = pending.pop_front() {
            for &owner in &owners[part] {
                if found[owner].is_none() {
                    found[owner] = found[part];
                    pending.push_back(owner);
                }
            }
        }
        wholes.iter().map(|whole| found[root(whole)]).collect()
    }
}
