//! Tests of the library and the commands, as their users meet them.

#[cfg(feature = "cli")]
mod accents;
#[cfg(all(unix, feature = "cli"))]
mod agents;
#[cfg(feature = "cli")]
mod background;
#[cfg(feature = "cli")]
mod board;
mod catalogue;
#[cfg(feature = "cli")]
mod causality;
#[cfg(feature = "cli")]
mod check_command;
mod checker;
#[cfg(feature = "cli")]
mod commands;
mod diagnostics;
#[cfg(feature = "cli")]
mod documents;
#[cfg(feature = "cli")]
mod every_n;
#[cfg(feature = "cli")]
mod exercises;
#[cfg(feature = "cli")]
mod fault_model;
#[cfg(feature = "cli")]
mod fault_tolerance;
mod faults;
#[cfg(feature = "cli")]
mod figures;
#[cfg(feature = "cli")]
mod formats;
#[cfg(feature = "cli")]
mod french_listings;
#[cfg(feature = "cli")]
mod golden;
#[cfg(feature = "cli")]
mod grading;
#[cfg(feature = "cli")]
mod histories;
#[cfg(feature = "cli")]
mod ladder;
#[cfg(feature = "cli")]
mod ladder_rows;
mod language;
#[cfg(feature = "cli")]
mod language_server;
mod layered;
mod layers;
#[cfg(all(unix, feature = "cli"))]
mod limits;
mod listings;
#[cfg(all(unix, feature = "cli"))]
mod lock;
#[cfg(all(unix, feature = "cli"))]
mod lock_agent;
#[cfg(all(unix, feature = "cli"))]
mod lock_command;
#[cfg(all(unix, feature = "cli"))]
mod lock_stress;
#[cfg(feature = "cli")]
mod machines;
mod messages;
#[cfg(feature = "cli")]
mod models;
#[cfg(feature = "cli")]
mod own_problems;
#[cfg(feature = "cli")]
mod own_properties;
mod problems;
#[cfg(all(unix, feature = "cli"))]
mod programs;
mod properties;
#[cfg(feature = "cli")]
mod remarks;
#[cfg(feature = "cli")]
mod reports;
mod restarts;
#[cfg(feature = "cli")]
mod rewritten_problems;
#[cfg(all(unix, feature = "cli"))]
mod saving;
mod schedules;
mod scripted;
#[cfg(feature = "cli")]
mod shell;
mod simulator;
#[cfg(feature = "cli")]
mod submissions;
#[cfg(feature = "cli")]
mod sweep;
mod traces;
#[cfg(feature = "cli")]
mod unbounded;
#[cfg(feature = "cli")]
mod verdicts;
#[cfg(feature = "cli")]
mod viewer;
