//! Code and data from outside the language: a program that stands for the handlers, and the operations of a recorded history.

mod greeting;
mod handlers;
mod header;
mod json;
mod questions;
mod sequential;

pub(crate) use greeting::Greeting;
pub(crate) use sequential::{Sequential, Signature};
