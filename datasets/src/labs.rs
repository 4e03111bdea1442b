//! Tables from laboratories. None is bundled: each is downloaded from a pinned commit.

use crate::store::{Remote, Store};
use crate::{Error, verify};
use std::collections::HashMap;

#[derive(Debug)]
pub(crate) struct LabTable {
    pub(crate) name: &'static str,
    pub(crate) credit: &'static str,
    /// That of the repository that holds it.
    pub(crate) licence: &'static str,
    file: &'static str,
    url: &'static str,
    sha256: &'static str,
    has_header: bool,
    header: &'static str,
    /// The file's columns that make up the table, in the header's order.
    columns: &'static [usize],
    /// Rows that differ only in this many last columns become one, with their means.
    averaged: usize,
}

pub(crate) static LAB_TABLES: &[LabTable] = &[
    LabTable {
        name: "agnp",
        credit: "Silver nanoparticles (Mekki-Berrada et al. 2021); via Liang et al. 2021",
        licence: "MIT",
        file: "lab/agnp.csv",
        url: "https://raw.githubusercontent.com/PV-Lab/Benchmarking/7585c517ad88e676c42c6bf24a8ad278e01ddb21/datasets/AgNP_dataset.csv",
        sha256: "d25ec6fbb178bbb1b58350ff1c933034b409cdced4f9b20f7d7be61ffaed0d08",
        has_header: true,
        header: "silver_nitrate,pva,citrate,seeds,total_flow,loss",
        columns: &[0, 1, 2, 3, 4, 5],
        averaged: 1,
    },
    LabTable {
        name: "autoam",
        credit: "Additive manufacturing (Deneault et al. 2021); via Liang et al. 2021",
        licence: "MIT",
        file: "lab/autoam.csv",
        url: "https://raw.githubusercontent.com/PV-Lab/Benchmarking/7585c517ad88e676c42c6bf24a8ad278e01ddb21/datasets/AutoAM_dataset.csv",
        sha256: "01ec270fcaae908ff8bea85b420c4cc7c4b0cddff6f6e63fe1b156082fd266b6",
        has_header: true,
        header: "prime_delay,print_speed,x_offset,y_offset,score",
        columns: &[0, 1, 2, 3, 4],
        averaged: 1,
    },
    LabTable {
        name: "crossed-barrel",
        credit: "Crossed barrels (Gongora et al. 2020); via Liang et al. 2021",
        licence: "MIT",
        file: "lab/crossed-barrel.csv",
        url: "https://raw.githubusercontent.com/PV-Lab/Benchmarking/7585c517ad88e676c42c6bf24a8ad278e01ddb21/datasets/Crossed%20barrel_dataset.csv",
        sha256: "2c01f875f3c210e986ca6142bf20f417884c2ad7d6f008c2fc574b44a3d5f606",
        has_header: true,
        header: "n,theta,r,t,toughness",
        columns: &[0, 1, 2, 3, 4],
        averaged: 1,
    },
    LabTable {
        name: "p3ht",
        credit: "Conducting polymer blends (Bash et al. 2021); via Liang et al. 2021",
        licence: "MIT",
        file: "lab/p3ht.csv",
        url: "https://raw.githubusercontent.com/PV-Lab/Benchmarking/7585c517ad88e676c42c6bf24a8ad278e01ddb21/datasets/P3HT_dataset.csv",
        sha256: "db33eeb63e3f09ebeb3c1985c14b39e4284668b3ed1fc6a23d17998c21a45dde",
        has_header: true,
        header: "p3ht,d1,d2,d6,d8,conductivity",
        columns: &[0, 1, 2, 3, 4, 5],
        averaged: 1,
    },
    LabTable {
        name: "perovskite",
        credit: "Perovskite stability (Sun et al. 2021); via Liang et al. 2021",
        licence: "MIT",
        file: "lab/perovskite.csv",
        url: "https://raw.githubusercontent.com/PV-Lab/Benchmarking/7585c517ad88e676c42c6bf24a8ad278e01ddb21/datasets/Perovskite_dataset.csv",
        sha256: "9e9c5c2c698902ae17ba5e8f037c7f10d5889c02a419fe3897e4724f805263b9",
        has_header: true,
        header: "cspbi,fapbi,mapbi,instability",
        columns: &[0, 1, 2, 3],
        averaged: 1,
    },
    LabTable {
        name: "direct-arylation",
        credit: "Direct arylation (Shields et al. 2021)",
        licence: "MIT",
        file: "lab/direct-arylation.csv",
        url: "https://raw.githubusercontent.com/b-shields/edbo/9b41eac3f6d9e520547702fd5b0c7ef6441625a4/experiments/data/direct_arylation/experiment_index.csv",
        sha256: "2e07b31fdc537098feb11cbf53dacdbaeffcb946b565144d77edaeb8d97bddfd",
        has_header: true,
        header: "base,ligand,solvent,concentration,temperature,yield",
        columns: &[1, 2, 3, 4, 5, 6],
        averaged: 1,
    },
    LabTable {
        name: "photo-pce10",
        credit: "Photodegradation of solar cells (Langner et al. 2020); via Olympus (Häse et al. 2021)",
        licence: "MIT",
        file: "lab/photo-pce10.csv",
        url: "https://raw.githubusercontent.com/aspuru-guzik-group/olympus/440b6b58ebfcaa2391cff7e94b570fb4fda98d68/src/olympus/datasets/dataset_photo_pce10/data.csv",
        sha256: "b41c72b8e38e73a5ddd175db19e62f1bbd51da75e040fe6bd08afbdf87f0c4cf",
        has_header: false,
        header: "pce10,p3ht,pcbm,oidtbr,degradation",
        columns: &[0, 1, 2, 3, 4],
        averaged: 1,
    },
    LabTable {
        name: "hplc",
        credit: "Automated HPLC (Roch et al. 2018); via Olympus (Häse et al. 2021)",
        licence: "MIT",
        file: "lab/hplc.csv",
        url: "https://raw.githubusercontent.com/aspuru-guzik-group/olympus/440b6b58ebfcaa2391cff7e94b570fb4fda98d68/src/olympus/datasets/dataset_hplc/data.csv",
        sha256: "9c94222798229c1391f75445f44d9c0ed285e83c1b1e0608ab76b28bf05decef",
        has_header: false,
        header: "sample_loop,additional_volume,tubing_volume,sample_flow,push_speed,wait_time,peak_area",
        columns: &[0, 1, 2, 3, 4, 5, 6],
        averaged: 1,
    },
    LabTable {
        name: "fullerenes",
        credit: "Fullerene adducts (Walker et al. 2017); via Olympus (Häse et al. 2021)",
        licence: "MIT",
        file: "lab/fullerenes.csv",
        url: "https://raw.githubusercontent.com/aspuru-guzik-group/olympus/440b6b58ebfcaa2391cff7e94b570fb4fda98d68/src/olympus/datasets/dataset_fullerenes/data.csv",
        sha256: "87aa0927f0180a0f7d46dffb0b707df5caccc879492dbc0688ac3252414d4441",
        has_header: false,
        header: "reaction_time,sultine,temperature,product",
        columns: &[0, 1, 2, 3],
        averaged: 1,
    },
    LabTable {
        name: "oer-3496",
        credit: "Oxygen evolution catalysts (Stein et al. 2019); via Olympus (Häse et al. 2021)",
        licence: "MIT",
        file: "lab/oer-3496.csv",
        url: "https://raw.githubusercontent.com/aspuru-guzik-group/olympus/440b6b58ebfcaa2391cff7e94b570fb4fda98d68/src/olympus/datasets/dataset_oer_plate_3496/data.csv",
        sha256: "3c70049ccfdd11bc05d1777421fc4c724d2b2d4a86c12b8759079609912cfade",
        has_header: false,
        header: "ni,fe,co,mn,ce,la,overpotential",
        columns: &[0, 1, 2, 3, 4, 5, 6],
        averaged: 1,
    },
    LabTable {
        name: "green-concrete",
        credit: "Alkali-activated concrete (Völker et al. 2021)",
        licence: "MIT",
        file: "lab/green-concrete.csv",
        url: "https://raw.githubusercontent.com/BAMcvoelker/SequentialLearningApp/f3c65f4f7d470b88a8d8460f7ebb85424c58f999/BenchmarkingExampleData.csv",
        sha256: "4405855ac5d9090eaae4eddaeb2e8ee5c343fb3101416a75ec228f792f5940d3",
        has_header: true,
        header: "sio2,cao,so3,fly_ash,slag,coarse_aggregate,fine_aggregate,total_aggregate,na2sio3,na2o_dry,sio2_dry,superplasticizer,water,strength",
        columns: &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 16],
        averaged: 0,
    },
    LabTable {
        name: "green-concrete-goals",
        credit: "Alkali-activated concrete (Völker et al. 2021)",
        licence: "MIT",
        file: "lab/green-concrete.csv",
        url: "https://raw.githubusercontent.com/BAMcvoelker/SequentialLearningApp/f3c65f4f7d470b88a8d8460f7ebb85424c58f999/BenchmarkingExampleData.csv",
        sha256: "4405855ac5d9090eaae4eddaeb2e8ee5c343fb3101416a75ec228f792f5940d3",
        has_header: true,
        header: "sio2,cao,so3,fly_ash,slag,coarse_aggregate,fine_aggregate,total_aggregate,na2sio3,na2o_dry,sio2_dry,superplasticizer,water,slump,co2,strength",
        columns: &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16],
        averaged: 0,
    },
    LabTable {
        name: "arylation-yield-cost",
        credit: "Direct arylation with prices (Torres et al. 2022)",
        licence: "MIT",
        file: "lab/arylation-yield-cost.csv",
        url: "https://raw.githubusercontent.com/doyle-lab-ucla/edboplus/f5d1687e834d33c77598767c5383a919f9a58034/examples/publication/BMS_yield_cost/data/experiments_yield_and_cost.csv",
        sha256: "3bfdeeb6a55ed316efbc95a8158f9476bb851f37eda48330f1d0ae820d6cf0cd",
        has_header: true,
        header: "base,ligand,solvent,concentration,temperature,yield,cost",
        columns: &[1, 2, 3, 4, 5, 6, 7],
        averaged: 0,
    },
    LabTable {
        name: "reizman-suzuki",
        credit: "Suzuki coupling (Reizman et al. 2016); via Olympus (Häse et al. 2021)",
        licence: "MIT",
        file: "lab/reizman-suzuki.csv",
        url: "https://raw.githubusercontent.com/aspuru-guzik-group/olympus/440b6b58ebfcaa2391cff7e94b570fb4fda98d68/src/olympus/datasets/dataset_suzuki_iv/data.csv",
        sha256: "df80b7af2df0b9063953d9bf22eca46c69c590e508c4123519b913d36abeb3bf",
        has_header: false,
        header: "ligand,residence_time,temperature,catalyst_loading,yield,turnover",
        columns: &[0, 1, 2, 3, 4, 5],
        averaged: 2,
    },
    LabTable {
        name: "redoxmers",
        credit: "Computed redoxmers (Agarwal et al. 2021); via Olympus (Häse et al. 2021)",
        licence: "MIT",
        file: "lab/redoxmers.csv",
        url: "https://raw.githubusercontent.com/aspuru-guzik-group/olympus/440b6b58ebfcaa2391cff7e94b570fb4fda98d68/src/olympus/datasets/dataset_redoxmers/data.csv",
        sha256: "89465c7710966da17296026575fd907b98cf93cfb81d3351efbf642b811abbb5",
        has_header: false,
        header: "r1,r3,r4,r5,wavelength_gap,reduction_potential,solvation_energy",
        columns: &[0, 1, 2, 3, 4, 5, 6],
        averaged: 0,
    },
    LabTable {
        name: "hplc-peak",
        credit: "Automated HPLC (Roch et al. 2018); via Olympus (Häse et al. 2021)",
        licence: "MIT",
        file: "lab/hplc.csv",
        url: "https://raw.githubusercontent.com/aspuru-guzik-group/olympus/440b6b58ebfcaa2391cff7e94b570fb4fda98d68/src/olympus/datasets/dataset_hplc/data.csv",
        sha256: "9c94222798229c1391f75445f44d9c0ed285e83c1b1e0608ab76b28bf05decef",
        has_header: false,
        header: "sample_loop,additional_volume,tubing_volume,sample_flow,push_speed,wait_time,peak",
        columns: &[0, 1, 2, 3, 4, 5, 6],
        averaged: 1,
    },
    LabTable {
        name: "arylation-works",
        credit: "Direct arylation (Shields et al. 2021)",
        licence: "MIT",
        file: "lab/direct-arylation.csv",
        url: "https://raw.githubusercontent.com/b-shields/edbo/9b41eac3f6d9e520547702fd5b0c7ef6441625a4/experiments/data/direct_arylation/experiment_index.csv",
        sha256: "2e07b31fdc537098feb11cbf53dacdbaeffcb946b565144d77edaeb8d97bddfd",
        has_header: true,
        header: "base,ligand,solvent,concentration,temperature,works",
        columns: &[1, 2, 3, 4, 5, 6],
        averaged: 1,
    },
    LabTable {
        name: "crystal-growth",
        credit: "Crystal growth by vapour diffusion (Li et al. 2022); via Olympus (Häse et al. 2021)",
        licence: "MIT",
        file: "lab/crystal-growth.csv",
        url: "https://raw.githubusercontent.com/aspuru-guzik-group/olympus/440b6b58ebfcaa2391cff7e94b570fb4fda98d68/src/olympus/datasets/dataset_vapdiff_crystal/data.csv",
        sha256: "27fa19a45ace1538556c3869be71615486225fc80399a2c2dbafa0582a119a3a",
        has_header: false,
        header: "organic,organic_molarity,solvent,solvent_molarity,inorganic_molarity,acid_molarity,alpha_vial_volume,beta_vial_volume,reaction_time,reaction_temperature,crystal_score",
        columns: &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
        averaged: 0,
    },
    LabTable {
        name: "banking77",
        credit: "Banking77, its test split (Casanueva et al. 2020)",
        licence: "CC BY 4.0",
        file: "lab/banking77.csv",
        url: "https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/test.csv",
        sha256: "d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d",
        has_header: true,
        header: "text,label",
        columns: &[0, 1],
        averaged: 0,
    },
];

/// Tables whose result becomes a class: up to the threshold, and above it.
const THRESHOLDS: [(&str, f64, [&str; 2]); 2] =
    [("hplc-peak", 0.0, ["fail", "pass"]), ("arylation-works", 20.0, ["no", "yes"])];

impl LabTable {
    pub(crate) fn csv(&self, store: &Store) -> Result<String, Error> {
        store.fetch(&Remote { file: self.file, url: self.url, limit: 1 << 22 }, |bytes| {
            verify(bytes, self.sha256)?;
            self.tidy(bytes).map_err(|reason| reason.to_string())
        })
    }

    fn tidy(&self, bytes: &[u8]) -> Result<String, Box<dyn std::error::Error>> {
        let mut rows: Vec<(Vec<String>, Vec<Vec<f64>>)> = Vec::new();
        let mut positions = HashMap::new();
        for record in
            csv::ReaderBuilder::new().has_headers(self.has_header).from_reader(bytes).into_records()
        {
            let record = record?;
            let (kept, results) = self.columns.split_at(self.columns.len() - self.averaged);
            let cells = Vec::from_iter(
                kept.iter().map(|&j| record[j].split_whitespace().collect::<Vec<_>>().join(" ")),
            );
            let position = if self.averaged > 0 {
                *positions.entry(cells.clone()).or_insert(rows.len())
            } else {
                rows.len()
            };
            if position == rows.len() {
                rows.push((cells, Vec::new()));
            }
            rows[position]
                .1
                .push(results.iter().map(|&j| record[j].parse()).collect::<Result<_, _>>()?);
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.header.split(','))?;
        for (cells, repeats) in rows {
            let mean = |j: usize| {
                let mean =
                    repeats.iter().map(|repeat| repeat[j]).sum::<f64>() / repeats.len() as f64;
                let threshold = THRESHOLDS.iter().find(|threshold| threshold.0 == self.name);
                threshold.map_or(mean.to_string(), |&(_, limit, classes)| {
                    classes[usize::from(mean > limit)].into()
                })
            };
            writer.write_record(cells.into_iter().chain((0..self.averaged).map(mean)))?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    }
}

#[test]
fn repeats_are_averaged_where_they_first_occur() {
    let table = LabTable {
        header: "b,y",
        columns: &[1, 2],
        averaged: 1,
        has_header: true,
        ..LAB_TABLES[0]
    };
    assert_eq!(table.tidy(b"n,B,Y\r\n1,q,1\r\n2,p,5\r\n3,q,2\r\n").unwrap(), "b,y\nq,1.5\np,5\n");
}
