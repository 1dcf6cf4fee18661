//! On a real API server, through the real `oc` and `kubectl`.

mod cel;
mod certificates;
mod check;
mod connection;
mod credentials;
mod drains;
mod ecosystem;
mod faults;
mod fix;
mod gates;
mod like_kubectl;
mod like_oc;
mod placement;
mod pods;
mod premises;
mod properties;
mod proxies;
mod rivals;
mod steps;
mod store_report;
mod undo;
mod yaml_policy;
