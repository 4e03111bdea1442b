//! The manifest of a regression study, and running it.

use super::data::{DataKeys, Loaded, load};
use super::protocol::{Method, Protocol};
use super::{Results, TableResults};
use crate::raw::Progress;
use crate::source::{Names, Source};
use crate::{Error, Options, Output};
use fewlabel_alr_strategies::{Candidates, Scorer, Seed, Settings, Share, Start, Strategy};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::num::NonZeroU16;
use toml::Spanned;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(rename = "kind")]
    _kind: IgnoredAny,
    title: Option<String>,
    #[serde(default)]
    seed: u64,
    methods: Names,
    data: Spanned<Vec<Spanned<fewlabel_table::KeywordTable>>>,
    protocol: ProtocolKeys,
    #[serde(default)]
    settings: Settings,
    #[serde(default)]
    strategies: BTreeMap<Spanned<String>, StrategyKeys>,
    ablation: Option<AblationKeys>,
    quick: Option<QuickKeys>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ProtocolKeys {
    runs: NonZeroU16,
    pool_share: Option<Spanned<Share>>,
    checkpoints: Option<Spanned<u16>>,
    #[serde(default)]
    calibration: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct StrategyKeys {
    start: Start,
    candidates: Candidates,
    scorer: Scorer,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct AblationKeys {
    methods: Names,
    runs: NonZeroU16,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct QuickKeys {
    runs: NonZeroU16,
    data: Option<Names>,
}

/// A regression study, ready to run.
#[derive(Debug)]
pub struct Study {
    source: Source,
    keys: Keys,
    data: Vec<DataKeys>,
    protocol: Protocol,
    methods: Vec<Method>,
    ablation: Vec<Method>,
}

impl Study {
    pub(crate) fn parse(source: Source) -> Result<Self, Error> {
        let keys: Keys = source.parse()?;
        let data = DataKeys::parse_all(&keys.data, &source)?;
        if let Some(name) =
            keys.strategies.keys().find(|name| name.get_ref().parse::<Strategy>().is_ok())
        {
            return Err(source.error(name, "a built-in strategy has this name; choose another"));
        }
        if let Some(names) = keys.quick.as_ref().and_then(|quick| quick.data.as_ref()) {
            source.check_names(names, names.get_ref())?;
            if let Some(name) = names
                .get_ref()
                .iter()
                .find(|&name| data.iter().all(|data| data.name != *name.get_ref()))
            {
                return Err(source.error(name, format!("no [[data]] entry is called {name}")));
            }
        }
        let methods = keys.methods(&keys.methods, &source)?;
        let ablation =
            keys.ablation.as_ref().map(|ablation| keys.methods(&ablation.methods, &source));
        let mut protocol = Protocol::new(keys.settings.clone());
        protocol.calibration = keys.protocol.calibration;
        match &keys.protocol.checkpoints {
            Some(count) if *count.get_ref() < 2 => {
                return Err(source.error(count, "a curve needs at least 2 checkpoints"));
            }
            Some(count) => protocol = protocol.checkpoints((*count.get_ref()).into()),
            None => {}
        }
        if let Some(share) = &keys.protocol.pool_share {
            protocol.pool_share = share.get_ref().of(1);
            if protocol.pool_share == 0.0 || protocol.pool_share == 1.0 {
                return Err(source
                    .error(share, "the pool and the held-out rows both need a share; try 0.8"));
            }
        }
        Ok(Self {
            methods,
            ablation: ablation.transpose()?.unwrap_or_default(),
            protocol,
            keys,
            data,
            source,
        })
    }

    /// Finishes the runs that `options`' folder lacks, and writes `auc.csv`. The caller adds
    /// figures and tables to the output, and finishes it.
    pub fn run(&self, options: &Options) -> Result<(Results, Output), Error> {
        let keys = &self.keys;
        let quick = keys.quick.as_ref().filter(|_| options.quick);
        let runs = options
            .runs
            .or(quick.map(|quick| quick.runs))
            .unwrap_or(keys.protocol.runs)
            .get()
            .into();
        let ablation_runs = keys.ablation.as_ref().map_or(0, |ablation| ablation.runs.get().into());
        let title = keys.title.as_deref().unwrap_or("Active regression");
        let mut output = Output::new(&self.source, title, keys.seed, runs, options);

        let wanted = quick.and_then(|quick| quick.data.as_ref());
        let mut tables = Vec::new();
        for data in self.data.iter().filter(|data| {
            wanted
                .is_none_or(|names| names.get_ref().iter().any(|name| *name.get_ref() == data.name))
        }) {
            match load(data, &self.source, &options.store)? {
                Loaded::Table(table) => {
                    if !table.notes.is_empty() {
                        output.remark(format!(
                            "In {}: {}",
                            table.facts.name,
                            table.notes.join(" ")
                        ));
                    }
                    let settings = (&self.protocol, &self.methods, &self.ablation, ablation_runs);
                    tables.push((
                        output.include(&table.facts.name, &table.sha256, &settings)?,
                        table,
                    ));
                }
                Loaded::Missing(reason) => {
                    output.leave_out(&data.name, &reason, data.optional, options)?
                }
            }
        }
        output.require_data()?;

        let progress = Progress::new(options, tables.len() * runs);
        let extra = self.ablation.iter().filter(|method| !self.methods.contains(method));
        let mut finished = Vec::new();
        for (folder, table) in tables {
            let seed = Seed::new(keys.seed).named(&table.facts.name);
            let runs = progress.run_all(&folder, runs, |run| {
                let methods =
                    self.methods.iter().chain(extra.clone().filter(|_| run < ablation_runs));
                self.protocol.run_in(
                    Some(&table.domain),
                    table.inputs.as_ref(),
                    &table.targets,
                    methods,
                    seed.numbered(run as u64),
                )
            })?;
            finished.push(TableResults { facts: folder.get("facts", || Ok(table.facts))?, runs });
        }
        let results = Results::new(
            finished,
            &self.methods,
            (&self.ablation, ablation_runs),
            keys.protocol.checkpoints.is_some(),
            output.is_partial(),
        );
        output.csv("auc", &results.auc_table()?)?;
        Ok((results, output))
    }
}

impl Keys {
    fn methods(&self, names: &Names, source: &Source) -> Result<Vec<Method>, Error> {
        source.check_names(names, names.get_ref())?;
        let strategy = |name: &str| match self.strategies.get(name) {
            Some(parts) => Ok(Strategy::new(name, parts.start, parts.candidates, parts.scorer)),
            None => name.parse(),
        };
        let method = |name: &Spanned<String>| {
            Method::parse(name.get_ref(), strategy).map_err(|error| {
                source.error(name, format!("{error}, or define it under [strategies]"))
            })
        };
        names.get_ref().iter().map(method).collect()
    }
}
