//! Linear expressions of the inputs, as in `0.04*resin + (filler - 5)/2 + 0.1*additive[Wax]`.

use crate::table::{Error, Input, NoteKind, Place, listed, nearest, quoted};
use fewlabel_engine::{Linear, Rule, Term};

const MOST_BRACKETS: usize = 50;
/// Each sign, the factor that makes the left side less the right at most 0, and whether it is strict.
const COMPARISONS: [(&str, f64, bool); 6] = [
    ("<=", 1.0, false),
    (">=", -1.0, false),
    ("≤", 1.0, false),
    ("≥", -1.0, false),
    ("<", 1.0, true),
    (">", -1.0, true),
];

/// The names that an expression may use.
pub(crate) struct Symbols<'a> {
    pub(crate) inputs: &'a [Input],
    pub(crate) formulas: Vec<(String, Linear)>,
}

struct Parser<'a> {
    symbols: &'a Symbols<'a>,
    rest: &'a str,
    depth: usize,
}

/// The name and the expression of `NAME = …`.
pub(crate) fn split_formula(text: &str) -> Result<(&str, &str), Error> {
    let parts = text
        .split_once('=')
        .map(|(name, rest)| (name.trim().trim_matches(['"', '`', '\'']), rest))
        .filter(|parts| !parts.0.is_empty());
    parts.ok_or_else(|| {
        refuse("formula", text, "it has no name; write it as in price = 0.04*resin + 0.03*filler")
    })
}

fn refuse(key: &str, text: &str, problem: &str) -> Error {
    Error::at(Place::option(key), NoteKind::Unreadable, format!("in {}, {problem}", quoted(text)))
}

impl Symbols<'_> {
    /// Reads `NAME = …`, which later expressions may use.
    pub(crate) fn define(&mut self, text: &str) -> Result<(), Error> {
        let (name, rest) = split_formula(text)?;
        let mut parser = Parser { symbols: self, rest, depth: 0 };
        let sum = parser
            .sum()
            .and_then(|sum| parser.end().map(|()| sum))
            .map_err(|problem| refuse("formula", text, &problem))?;
        self.formulas.push((name.into(), sum));
        Ok(())
    }

    /// Reads a comparison, or a chain such as `10 <= a + b <= 20`.
    pub(crate) fn rules(&self, text: &str) -> Result<Vec<Rule>, Error> {
        Parser { symbols: self, rest: text, depth: 0 }
            .comparisons()
            .map_err(|problem| refuse("rule", text, &problem))
    }
}

impl Parser<'_> {
    fn eat(&mut self, signs: &[&str]) -> bool {
        self.rest = self.rest.trim_start();
        signs
            .iter()
            .find_map(|sign| self.rest.strip_prefix(sign))
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn end(&mut self) -> Result<(), String> {
        if self.rest.trim().is_empty() {
            Ok(())
        } else {
            Err(format!(
                "{} cannot be read; join terms with + or -, and write decimal points",
                quoted(self.rest.trim())
            ))
        }
    }

    fn comparisons(&mut self) -> Result<Vec<Rule>, String> {
        let mut rules = Vec::new();
        let mut left = self.sum()?;
        loop {
            let comparison = COMPARISONS.into_iter().find(|comparison| self.eat(&[comparison.0]));
            let is_equation = comparison.is_none() && self.eat(&["==", "="]);
            let Some((_, factor, is_strict)) =
                comparison.or(is_equation.then_some(("=", 1.0, false)))
            else {
                break;
            };
            let right = self.sum()?;
            rules.push(Rule {
                sum: Linear::default().plus(factor, &left).plus(-factor, &right),
                is_equation,
                is_strict,
            });
            left = right;
        }
        self.end()?;
        if rules.is_empty() {
            Err("nothing is compared; write it as in resin + 2*filler <= 90".into())
        } else {
            Ok(rules)
        }
    }

    fn sum(&mut self) -> Result<Linear, String> {
        let mut sum = self.product()?;
        while let Some(sign) =
            if self.eat(&["+"]) { Some(1.0) } else { self.eat(&["-", "−"]).then_some(-1.0) }
        {
            sum = sum.plus(sign, &self.product()?);
        }
        let is_finite =
            sum.terms.iter().map(|term| term.coefficient).chain([sum.constant]).all(f64::is_finite);
        if is_finite { Ok(sum) } else { Err("a number is too large, or is divided by 0".into()) }
    }

    fn product(&mut self) -> Result<Linear, String> {
        let mut product = self.factor()?;
        loop {
            let is_division = self.eat(&["/"]);
            // As in algebra, 2 resin is 2*resin.
            let is_implied = product.terms.is_empty()
                && self.rest.starts_with(|c: char| c.is_alphabetic() || c == '(');
            if !(is_division || self.eat(&["*", "×", "·"]) || is_implied) {
                return Ok(product);
            }
            let other = self.factor()?;
            product = match (product.terms.is_empty(), other.terms.is_empty()) {
                (_, true) => Linear::default().plus(
                    if is_division { other.constant.recip() } else { other.constant },
                    &product,
                ),
                (true, _) if !is_division => Linear::default().plus(product.constant, &other),
                _ => {
                    return Err("inputs are multiplied or divided by each other, and only sums \
                                are allowed; write a ratio a/b <= 2 as a <= 2*b"
                        .into());
                }
            };
        }
    }

    fn factor(&mut self) -> Result<Linear, String> {
        self.depth += 1;
        let factor = if self.depth > MOST_BRACKETS {
            Err("the brackets are too deep".into())
        } else if self.eat(&["-", "−"]) {
            self.factor().map(|factor| Linear::default().plus(-1.0, &factor))
        } else if self.eat(&["("]) {
            self.sum().and_then(|sum| {
                if self.eat(&[")"]) { Ok(sum) } else { Err("a bracket is not closed".into()) }
            })
        } else {
            self.atom()
        };
        self.depth -= 1;
        factor
    }

    /// A name may hold spaces or signs, so the longest that fits is taken.
    fn atom(&mut self) -> Result<Linear, String> {
        let is_quoted = self.eat(&["\"", "`", "'"]);
        let Symbols { inputs, formulas } = self.symbols;
        let names = || {
            inputs.iter().map(Input::name).chain(formulas.iter().map(|formula| formula.0.as_str()))
        };
        let rest = self.rest;
        let fits = |name: &str| {
            let ends_there =
                |after: &str| !after.starts_with(|c: char| c.is_alphanumeric() || c == '_');
            rest.split_at_checked(name.len()).is_some_and(|(start, after)| {
                start.to_lowercase() == name.to_lowercase() && ends_there(after)
            }) && (is_quoted || name.parse::<f64>().is_err())
        };
        let Some((position, name)) = names()
            .enumerate()
            .filter(|found| fits(found.1))
            .max_by_key(|found| (found.1.len(), rest.starts_with(found.1)))
        else {
            return self.number().ok_or_else(|| {
                let word = rest
                    .split(|c: char| "+-*/<>=()[≤≥".contains(c))
                    .next()
                    .unwrap_or_default()
                    .trim();
                let offer = nearest(word, names()).map_or_else(
                    || format!("the inputs are {}", listed(names().map(quoted))),
                    |other| format!("did you mean {}?", quoted(other)),
                );
                if word.is_empty() {
                    "a number or an input is missing".into()
                } else {
                    format!("{} is not an input; {offer}", quoted(word))
                }
            });
        };
        self.rest = &rest[name.len()..];
        self.eat(if is_quoted { &["\"", "`", "'"] } else { &[] });
        let Some(input) = inputs.get(position) else {
            return Ok(formulas[position - inputs.len()].1.clone());
        };
        Ok(Linear {
            constant: 0.0,
            terms: vec![Term { input: position, level: self.level(input)?, coefficient: 1.0 }],
        })
    }

    fn number(&mut self) -> Option<Linear> {
        let starts_as_one = self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        let (end, constant) = (1..=self.rest.len().min(40))
            .rev()
            .find_map(|end| Some((end, self.rest.get(..end)?.parse().ok()?)))
            .filter(|_| starts_as_one)?;
        self.rest = self.rest[end..].trim_start();
        Some(Linear { constant, terms: Vec::new() })
    }

    fn level(&mut self, input: &Input) -> Result<Option<f64>, String> {
        let name = input.name();
        if !self.eat(&["["]) {
            let example = input.levels().last();
            return example.map_or(Ok(None), |level| {
                Err(format!(
                    "{} is a category; name one of its levels, as in {name}[{level}]",
                    quoted(name)
                ))
            });
        }
        let (level, rest) = self.rest.split_once(']').ok_or("a bracket is not closed")?;
        self.rest = rest;
        let value = if input.is_categorical() {
            input.level(level).map(|position| position as f64)
        } else {
            level.trim().parse().ok()
        };
        value.map(Some).ok_or_else(|| {
            format!(
                "{} has no level {}; choose from {}",
                quoted(name),
                quoted(level),
                listed(input.levels().iter().map(quoted))
            )
        })
    }
}
