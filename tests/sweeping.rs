//! `tonus sweep`, and the flags that choose a stage and a place.

use crate::harness::{json, refusal, sample, tonus};
use serde_json::Value;

#[test]
fn a_sweep_writes_its_map_and_each_of_its_places_can_be_simulated() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, mut document) = (folder.path(), sample("cliff-tumble"));
    document.project.scenarios.truncate(1);
    document.project.scenarios[0].stage.as_mut().unwrap().recipe =
        tonus_lab::stage::Preset::Hills.recipe(128, 1);
    document.project.scenarios[0].stage.as_mut().unwrap().place = Default::default();
    document.save(&folder.join("a.tonus")).unwrap();
    let take = "a.tonus --scenario drop --profile limp --stage cliff-tumble --seconds 1";
    let report = json(folder, &format!("sweep {take} --places 3 --map map.png --json"));
    assert_eq!((report["failed"].as_u64(), report["places"].as_array().unwrap().len()), (Some(0), 3));
    assert_eq!(image::open(folder.join("map.png")).unwrap().width(), 1024);
    let Value::Object(place) = &report["places"][2] else { panic!("{report}") };
    let at = format!("{},{},{}", place["at"][0], place["at"][1], place["facing"]);
    assert_eq!(json(folder, &format!("simulate {take} --at {at} --json"))["hash"], place["hash"]);

    document.project.scenarios[0].path.start[1] = -3.0;
    document.save(&folder.join("a.tonus")).unwrap();
    let buried = tonus(folder, "sweep a.tonus --places 1 --seconds 0.1".split(' '));
    let told = String::from_utf8_lossy(&buried.stdout);
    assert!(
        buried.status.code() == Some(1) && told.contains("--at ") && told.contains("Fell through"),
        "{told}"
    );
    assert!(refusal(folder, "sweep a.tonus --scenario drop").contains("no stage"));
    assert!(refusal(folder, "sweep a.tonus --places 0").contains("from 1 to 10000"));
}
