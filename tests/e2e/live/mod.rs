//! On a real API server, through the real `oc` and `kubectl`.

mod check;
mod connection;
mod ecosystem;
mod faults;
mod fix;
mod placement;
mod properties;
mod steps;
mod undo;
