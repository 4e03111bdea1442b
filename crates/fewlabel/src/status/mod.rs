//! How good the model is, and whether more labels will help.

mod advice;
mod assessment;
mod dependence;
mod diagnosis;
mod effects;
mod forecast;
mod page;
mod panels;
mod provenance;
mod report;
mod summary;
mod text;
mod validation;

pub use summary::{
    Effect, EffectPoint, Forecast, Importance, InputValue, Status, Suspect, TargetStatus,
    Validation,
};
