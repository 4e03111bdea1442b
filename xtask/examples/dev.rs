//! dev
use fewlabel_bench_harness::regression::*;
use fewlabel_bench_harness::*;
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let text = std::fs::read_to_string("experiments/beyond.toml").unwrap();
    let mut data =
        text[text.find("data = [").unwrap()..text.find("]\n\n[protocol").unwrap()].to_string();
    for n in ["salaries", "prestige", "birthwt", "cars93", "ornstein", "glass"] {
        let Ok(t) = std::fs::read_to_string(format!("/tmp/dev/{n}.csv")) else { continue };
        data += &format!(
            "{{name=\"{n}\",path=\"/tmp/dev/{n}.csv\",target=\"{}\"}},\n",
            t.lines().next().unwrap().rsplit(',').next().unwrap()
        );
    }
    if let Ok(only) = std::env::var("ONLY") {
        data = data
            .lines()
            .filter(|l| l.starts_with("data") || only.split(',').any(|n| l.contains(n)))
            .map(|l| format!("{l}\n"))
            .collect();
    }
    let text = format!(
        "format=1\nkind=\"regression\"\nseed=77\nmethods=[\"bl\",\"{}\"]\n{data}]\n[protocol]\nruns={}\ncheckpoints=7\ncalibration=true\n",
        a[1], a[2]
    );
    let Manifest::Regression(s) = Manifest::parse(&text, "experiments/x.toml").unwrap() else {
        panic!()
    };
    let out = tempfile::tempdir().unwrap();
    let t0 = std::time::Instant::now();
    let (r, _) = s.run(&Options::new(out.path())).unwrap();
    let q = r.scores(Setting::Transductive, Measure::Rmse).unwrap().ratios(1);
    let cal = |t: &TableResults| {
        t.runs.iter().flat_map(|r| r.methods[&a[1]].calibration.clone()).collect::<Vec<_>>()
    };
    let cov: Vec<f64> = r
        .tables()
        .iter()
        .map(|t| {
            let c = cal(t);
            c.iter().map(|c| c.coverage).sum::<f64>() / c.len() as f64
        })
        .collect();
    let est: Vec<f64> = r
        .tables()
        .iter()
        .map(|t| {
            let mut c: Vec<f64> =
                cal(t).iter().filter_map(|c| Some(c.estimated_rmse? / c.rmse)).collect();
            c.sort_by(f64::total_cmp);
            c[c.len() / 2]
        })
        .collect();
    let m = |v: &[f64]| v.iter().sum::<f64>() / v.len() as f64;
    let line = |n: &str, v: &[f64]| {
        println!(
            "{n:22} {:.4} {:.4} |{} {:.0}s",
            m(&v[..10.min(v.len())]),
            m(&v[10.min(v.len())..]),
            v.iter().map(|x| format!("{:4.0}", x * 100.0)).collect::<String>(),
            t0.elapsed().as_secs_f64()
        )
    };
    if a.len() > 3 {
        println!(
            "{:37}|{}",
            "",
            r.tables()
                .iter()
                .map(|t| format!(
                    " {:.3}",
                    t.facts
                        .name
                        .replace("made-", "")
                        .replace("wine-", "")
                        .replace("concrete-", "_")
                ))
                .collect::<String>()
        );
    }
    line(&std::env::var("K").unwrap_or_default(), &q);
    if a.len() > 3 {
        line("cov", &cov);
        line("est", &est);
    }
    if a.len() > 3 && a[3] == "c" {
        let s = r.scores(Setting::Transductive, Measure::Rmse).unwrap();
        for (i, t) in r.tables().iter().enumerate() {
            println!(
                "{} {:?}\n bl {:.3?}\n us {:.3?}\n est {:.2?}",
                t.facts.name,
                t.runs[0].labels,
                s.curve(i, 0),
                s.curve(i, 1),
                Vec::from_iter((0..7).map(|k| {
                    t.runs
                        .iter()
                        .map(|r| r.methods[&a[1]].calibration[k].estimated_rmse.unwrap_or(0.0))
                        .sum::<f64>()
                        / t.runs.len() as f64
                }))
            );
        }
    }
}
