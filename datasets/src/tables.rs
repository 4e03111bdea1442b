//! The registry of tables.

use crate::labs::{LAB_TABLES, LabTable};
use crate::store::{Remote, Store};
use crate::{Error, generated, verify};
use std::sync::LazyLock;

/// A table of the registry.
#[derive(Clone, Debug)]
pub struct Table {
    name: &'static str,
    credit: &'static str,
    licence: &'static str,
    /// Of the file, if the table comes from one.
    sha256: &'static str,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    Bundled(&'static str),
    Upstream(Upstream),
    Lab(&'static LabTable),
    Generated(fn() -> String),
}

#[derive(Clone, Debug)]
struct Upstream {
    url: &'static str,
    /// Whether the checksum covers the parsed numbers, because the server's bytes are not known.
    checks_values: bool,
    header: &'static str,
    /// The file's columns that make up the table, in the header's order.
    columns: &'static [usize],
}

const CC_BY: &str = "CC BY 4.0";

static TABLES: &[Table] = &[
    Table {
        name: "concrete-cs",
        credit: "UCI Concrete Slump Test (Yeh)",
        licence: CC_BY,
        sha256: "78cea9fbb28ad8fc17f389e216e724dc04642c6c363143e67f6bcb97e74525ee",
        origin: Origin::Upstream(Upstream {
            url: "https://archive.ics.uci.edu/ml/machine-learning-databases/concrete/slump/slump_test.data",
            checks_values: false,
            header: "cement,slag,fly_ash,water,superplasticizer,coarse_aggregate,fine_aggregate,compressive_strength",
            columns: &[1, 2, 3, 4, 5, 6, 7, 10],
        }),
    },
    Table {
        name: "yacht",
        credit: "UCI Yacht Hydrodynamics (Gerritsma, Onnink and Versluis)",
        licence: CC_BY,
        sha256: "00dfecc0fc01ddd4c90b558a3ac11b246df8ebcfea130724223475a9a67f0ea1",
        origin: Origin::Upstream(Upstream {
            url: "https://archive.ics.uci.edu/ml/machine-learning-databases/00243/yacht_hydrodynamics.data",
            checks_values: false,
            header: "buoyancy_position,prismatic_coefficient,length_displacement_ratio,beam_draught_ratio,length_beam_ratio,froude_number,residuary_resistance",
            columns: &[0, 1, 2, 3, 4, 5, 6],
        }),
    },
    Table {
        name: "no2",
        credit: "StatLib NO2 (Aldrin; Norwegian Public Roads Administration)",
        licence: "none stated",
        sha256: "bd1b8af1ca812b6bfdc779fa35076dad34a53a4c1bdacf7a2160616808deb855",
        origin: Origin::Upstream(Upstream {
            url: "http://lib.stat.cmu.edu/datasets/NO2.dat",
            checks_values: true,
            header: "log_cars_per_hour,temperature,wind_speed,temperature_difference,wind_direction,hour,day,log_no2",
            columns: &[1, 2, 3, 4, 5, 6, 7, 0],
        }),
    },
    Table {
        name: "autompg",
        credit: "UCI Auto MPG (Quinlan)",
        licence: CC_BY,
        sha256: "fc59e45b313483f9f64e37755b8c482711d7816a8e0f84750ab0fbac4956c4f8",
        origin: Origin::Bundled(include_str!("../tables/autompg.csv")),
    },
    Table {
        name: "housing",
        credit: "Boston housing (Harrison and Rubinfeld)",
        licence: "none stated",
        sha256: "24ec814c9b6c5bb1cae0f6d203636413195ade13a34b62920787599f63eefd7e",
        origin: Origin::Bundled(include_str!("../tables/housing.csv")),
    },
    Table {
        name: "cps",
        credit: "StatLib CPS 85 Wages (Berndt)",
        licence: "public domain",
        sha256: "bc037e094b0aebd1cbd207226b0d10b76cb4feed2898efb72e6d631c01cdc9ca",
        origin: Origin::Bundled(include_str!("../tables/cps.csv")),
    },
    Table {
        name: "concrete",
        credit: "UCI Concrete Compressive Strength (Yeh)",
        licence: CC_BY,
        sha256: "c2690f237285ede14fa54fe05dbe6a83ce510f65de6a8c5f8cafd6cefd9f38e2",
        origin: Origin::Bundled(include_str!("../tables/concrete.csv")),
    },
    Table {
        name: "airfoil",
        credit: "UCI Airfoil Self-Noise (Brooks, Pope and Marcolini)",
        licence: CC_BY,
        sha256: "fb50dd18653417289e5f6e411b4e2e15fa5a53c7510802c4fff4a727a5bc3bd0",
        origin: Origin::Bundled(include_str!("../tables/airfoil.csv")),
    },
    Table {
        name: "wine-red",
        credit: "UCI Wine Quality (Cortez et al.)",
        licence: CC_BY,
        sha256: "c5df7b3d1aedffe83f317fab247a241cc8ed4cdfe19000440537a58c5b53199c",
        origin: Origin::Bundled(include_str!("../tables/wine-red.csv")),
    },
    Table {
        name: "wine-white",
        credit: "UCI Wine Quality (Cortez et al.)",
        licence: CC_BY,
        sha256: "8e826a37160f4eab99419aa4089f21a22a536863434227091889c82ba18bbba8",
        origin: Origin::Bundled(include_str!("../tables/wine-white.csv")),
    },
    Table {
        name: "digits",
        credit: "UCI Optical Recognition of Handwritten Digits (Alpaydin and Kaynak)",
        licence: CC_BY,
        sha256: "592cc047d0a1cc7fdef9fd724514209dcb45a80aa147dc3ab375e3e1a9a380f4",
        origin: Origin::Bundled(include_str!("../tables/digits.csv")),
    },
    Table {
        name: "breast-cancer",
        credit: "UCI Breast Cancer Wisconsin, Diagnostic (Wolberg, Street and Mangasarian)",
        licence: CC_BY,
        sha256: "fefd0594fe431ad9205a996d0fb446ec2f093a41fbee00c6df7fcc29518b15c6",
        origin: Origin::Bundled(include_str!("../tables/breast-cancer.csv")),
    },
    made("made-spectra", generated::spectra),
    made("made-categorical", generated::categorical),
    made("made-irrelevant", generated::irrelevant),
    made("made-skewed", generated::skewed),
    made("made-linear", generated::linear),
    made("made-noise", generated::noise),
];

const fn made(name: &'static str, generate: fn() -> String) -> Table {
    Table {
        name,
        credit: "generated",
        licence: "MIT OR Apache-2.0",
        sha256: "",
        origin: Origin::Generated(generate),
    }
}

impl Table {
    /// Every table.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Table>> = LazyLock::new(|| {
            let labs = LAB_TABLES.iter().map(|lab| Table {
                name: lab.name,
                credit: lab.credit,
                licence: lab.licence,
                sha256: "",
                origin: Origin::Lab(lab),
            });
            TABLES.iter().cloned().chain(labs).collect()
        });
        &ALL
    }

    /// The table called `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|table| table.name == name)
    }

    /// The name that manifests use.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The source, and who collected the data.
    pub fn credit(&self) -> &'static str {
        self.credit
    }

    /// The licence.
    pub fn licence(&self) -> &'static str {
        self.licence
    }

    /// The table as CSV with a header. The target is the last column.
    pub fn csv(&self, store: &Store) -> Result<String, Error> {
        match &self.origin {
            Origin::Bundled(csv) => Ok((*csv).into()),
            Origin::Generated(generate) => Ok(generate()),
            Origin::Lab(lab) => lab.csv(store),
            Origin::Upstream(upstream) => {
                let file = upstream.url.rsplit('/').next().unwrap_or_default();
                let remote = Remote { file, url: upstream.url, limit: 1 << 20 };
                store.fetch(&remote, |bytes| upstream.to_csv(bytes, self.sha256))
            }
        }
    }
}

impl Upstream {
    fn to_csv(&self, bytes: &[u8], sha256: &str) -> Result<String, String> {
        let numbers = |line: &str| -> Option<Vec<f64>> {
            let fields = line.split([',', ' ', '\t']).filter(|field| !field.is_empty());
            // Adding zero turns -0 into 0, which another spelling of the file may not keep apart.
            fields.map(|field| field.parse().ok().map(|value: f64| value + 0.0)).collect()
        };
        let text = String::from_utf8_lossy(bytes);
        let rows: Vec<Vec<f64>> = text
            .lines()
            .filter_map(numbers)
            .filter(|row| row.len() >= self.columns.len())
            .collect();
        let values: Vec<u8> = rows.iter().flatten().flat_map(|value| value.to_le_bytes()).collect();
        verify(if self.checks_values { &values } else { bytes }, sha256)?;
        let line = |row: &Vec<f64>| {
            self.columns.iter().map(|&j| row[j].to_string()).collect::<Vec<_>>().join(",") + "\n"
        };
        Ok(format!("{}\n{}", self.header, rows.iter().map(line).collect::<String>()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bundled_tables_have_their_checksums() {
        for table in TABLES {
            if let Origin::Bundled(csv) = table.origin {
                assert_eq!(verify(csv.as_bytes(), table.sha256), Ok(()), "{}", table.name);
            }
        }
    }

    #[test]
    fn a_checksum_of_values_ignores_spelling_but_not_a_changed_value() {
        let upstream = Upstream { url: "", checks_values: true, header: "x,y", columns: &[1, 0] };
        let sum = crate::sha256(&[1.5f64, 0.0].map(f64::to_le_bytes).concat());
        for spelling in ["1.5\t0\n", " 1.50  -0.0\r\n\r\n"] {
            assert_eq!(upstream.to_csv(spelling.as_bytes(), &sum).unwrap(), "x,y\n0,1.5\n");
        }
        assert!(upstream.to_csv(b"1.5 1\n", &sum).is_err());
    }
}
