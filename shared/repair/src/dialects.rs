//! Editing when it is not certain which Hermes reads the home.
//!
//! The edit is made once for each release that it could be. It stands only if one result is right
//! for all of them.

use crate::builder::PlanBuilder;
use anyhow::{Result, bail};
use lean_analysis::Input;
use lean_analysis::toolsets::gains::{configured_platforms, settled_tools};
use lean_snapshot::{Names, Settings};
use lean_text::t;
use std::collections::BTreeMap;

/// What a config means to one release, on one platform.
#[derive(PartialEq)]
struct Effect {
    tools: Names,
    /// Another release's names do no harm, but Hermes and the next checkup would complain of them.
    unknown_names: Names,
}

/// Makes an edit that the user has named. Fails if no config does that on every possible release.
pub(crate) fn edit_as_asked<'a>(
    builder: &mut PlanBuilder<'a>,
    what: &str,
    edit: impl Fn(&mut PlanBuilder<'a>) -> Result<()>,
) -> Result<()> {
    let outcomes = outcomes(builder, edit)?;
    if !adopt_right_one(builder, &outcomes)? {
        bail!(t!("edit-depends-on-release", what));
    }
    Ok(())
}

/// Makes an edit that a finding calls for, if it is called for on every possible release.
pub(crate) fn edit_if_certain<'a>(
    builder: &mut PlanBuilder<'a>,
    what: &str,
    edit: impl Fn(&mut PlanBuilder<'a>) -> Result<()>,
) -> Result<()> {
    let outcomes = outcomes(builder, edit)?;
    let edited = outcomes
        .iter()
        .filter(|outcome| outcome.settings.text != builder.settings.text)
        .count();
    let do_all_agree = edited == 0 || edited == outcomes.len();
    if !do_all_agree || !adopt_right_one(builder, &outcomes)? {
        builder.plan.left.push(t!("left-depends-on-release", what));
    }
    Ok(())
}

/// The builder after the edit, under each dialect. Empty if only some allow the edit.
fn outcomes<'a>(
    builder: &PlanBuilder<'a>,
    edit: impl Fn(&mut PlanBuilder<'a>) -> Result<()>,
) -> Result<Vec<PlanBuilder<'a>>> {
    let mut outcomes = Vec::new();
    let mut errors = Vec::new();
    for input in builder.input.each_dialect() {
        let mut outcome = builder.clone();
        outcome.input = input;
        match edit(&mut outcome) {
            Ok(()) => outcomes.push(outcome),
            Err(error) => errors.push(error),
        }
    }
    match errors.into_iter().next() {
        None => Ok(outcomes),
        Some(error) if outcomes.is_empty() => Err(error),
        Some(_) => Ok(Vec::new()),
    }
}

/// Whether there is an outcome that does on each release what that release's own outcome does.
fn adopt_right_one<'a>(
    builder: &mut PlanBuilder<'a>,
    outcomes: &[PlanBuilder<'a>],
) -> Result<bool> {
    for outcome in outcomes {
        if suits_all(&outcome.settings, outcomes)? {
            let input = builder.input;
            *builder = outcome.clone();
            builder.input = input;
            return Ok(true);
        }
    }
    Ok(false)
}

fn suits_all(settings: &Settings, outcomes: &[PlanBuilder]) -> Result<bool> {
    for own in outcomes {
        if settings.text != own.settings.text
            && effects(own.input, settings)? != effects(own.input, &own.settings)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

fn effects(input: Input, settings: &Settings) -> Result<BTreeMap<String, Effect>> {
    let resolver = input.resolver_for(settings)?;
    let mut effects = BTreeMap::new();
    for platform in configured_platforms(input, settings)? {
        let mut unknown_names = resolver.toolsets(&platform);
        unknown_names.retain(|name| !resolver.catalog.knows(name));
        let tools = settled_tools(input, resolver, &platform);
        effects.insert(
            platform,
            Effect {
                tools,
                unknown_names,
            },
        );
    }
    Ok(effects)
}
