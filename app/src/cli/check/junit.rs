//! JUnit XML: a test case for the set-up and for each take. An error fails it, and a warning is its output.

use super::describe;
use super::markup::escape;
use tonus_lab::analyse::check::{Case, Diagnosis, Finding};
use tonus_lab::deliver::output::{Author, Kind, opening};
use tonus_lab::model::rule::Severity;

const OPENING: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tonus check\"";

pub const REPORT: Kind = Kind {
    recognise: |file, _| Author::tonus_if(opening(file).starts_with(OPENING.as_bytes())),
    refusal: "it is not a JUnit report that Tonus wrote",
};

pub fn report(project: &str, diagnosis: &Diagnosis) -> String {
    let setup = diagnosis.has_setup.then_some(None);
    let cases: Vec<Option<&Case>> =
        setup.into_iter().chain(diagnosis.outcomes.iter().map(|it| Some(&it.case))).collect();
    let (project, mut failures, mut body) = (escape(project), 0, String::new());
    for &case in &cases {
        let (errors, warnings): (Vec<_>, Vec<_>) =
            diagnosis.found_in(case).partition(|it| it.severity == Severity::Error);
        let listed = |findings: &[&Finding]| {
            escape(findings.iter().flat_map(|it| describe(it)).collect::<Vec<_>>().join("\n"))
        };
        let name = escape(case.map_or("set-up".to_owned(), Case::to_string));
        body += &format!("    <testcase classname=\"{project}\" name=\"{name}\">\n");
        if let Some(first) = errors.first() {
            let (message, rule, text) = (escape(&first.message), first.rule.name(), listed(&errors));
            body += &format!("      <failure message=\"{message}\" type=\"{rule}\">{text}</failure>\n");
            failures += 1;
        }
        if !warnings.is_empty() {
            body += &format!("      <system-out>{}</system-out>\n", listed(&warnings));
        }
        body += "    </testcase>\n";
    }
    let counts = format!("tests=\"{}\" failures=\"{failures}\" errors=\"0\"", cases.len());
    format!(
        "{OPENING} {counts}>\n  \
         <testsuite name=\"{project}\" {counts}>\n{body}  </testsuite>\n</testsuites>\n"
    )
}
