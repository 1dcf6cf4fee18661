//! The installed plugin, used as its users would. `tests/run` knows which modules need which programs.

mod authoring;
mod config;
mod files;
mod forecast;
mod formats;
mod forms;
mod inputs;
mod interface;
mod live;
mod manual;
mod maps;
mod packaging;
mod pages;
mod plan;
mod pod_sample;
mod pull_requests;
mod recorded_rollouts;
mod rules;
mod runbooks;
mod samples;
mod sandbox;
mod shells;
mod support;
mod upgrade;
mod wording;
