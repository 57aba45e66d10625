//! The report: one HTML file with no script, which loads nothing.

use super::filmstrip::Filmstrips;
use super::markup::escape;
use super::plot;
use crate::cli::warn;
use tonus_lab::Document;
use tonus_lab::analyse::check::{Diagnosis, Finding, Outcome};
use tonus_lab::deliver::output::{Author, Kind, opening};
use tonus_lab::model::rule::Severity;

/// Takes with a filmstrip, which keeps a large library's report to a few megabytes.
const MOST_STRIPS: usize = 24;
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const TITLE_END: &str = ": Tonus check</title>";

pub const REPORT: Kind = Kind {
    recognise: |file, _| Author::tonus_if(String::from_utf8_lossy(&opening(file)).contains(TITLE_END)),
    refusal: "it is not a report that Tonus wrote",
};

pub fn report(project: &str, document: &Document, diagnosis: &Diagnosis) -> String {
    let shown_in =
        |outcome: &Outcome| diagnosis.findings.iter().find(|it| it.case.as_ref() == Some(&outcome.case));
    let mut outcomes: Vec<(usize, &Outcome)> = diagnosis.outcomes.iter().enumerate().collect();
    outcomes.sort_by_cached_key(|(_, outcome)| std::cmp::Reverse(shown_in(outcome).map(|it| it.severity)));
    let (mut filmstrips, mut takes) = (Filmstrips::new(), String::new());
    for (place, (index, outcome)) in outcomes.into_iter().enumerate() {
        let finding = shown_in(outcome);
        let is_pictured = place < MOST_STRIPS
            && (finding.is_some() || index == 0 || document.project.owns_scenario(&outcome.case.scenario));
        let strip = filmstrips.as_mut().ok().filter(|_| is_pictured).map(|filmstrips| {
            let strip = filmstrips.strip(document, &outcome.case, finding);
            strip.unwrap_or_else(|failure| note(format_args!("No filmstrip: {failure}.")))
        });
        let size = document.project.tuning.ragdoll.size();
        let plots: String =
            outcome.curves.iter().map(|curve| plot::figure(curve, outcome.seconds, size)).collect();
        let severity = finding.map(|it| it.severity);
        let shown = diagnosis.findings.iter().filter(|it| it.case.as_ref() == Some(&outcome.case));
        let messages: String = shown.map(|it| format!("<p>{}</p>", escape(&it.message))).collect();
        takes += &format!(
            "<section id=\"take-{index}\" class=\"{}\"><h3>{}{}</h3>{messages}{}<div class=\"plots\">{plots}</div></section>\n",
            if strip.is_some() || severity.is_some() { "wide" } else { "" },
            badge(severity),
            escape(&outcome.case),
            strip.unwrap_or_default()
        );
    }
    let no_pictures = filmstrips.err().map(|failure| {
        warn(format_args!("the report has no filmstrips: {failure}"));
        note(format_args!("This report has no filmstrips: {failure}."))
    });
    let problems: String = diagnosis.groups().map(|group| problem(group, diagnosis)).collect();
    let verdict = badge((diagnosis.count(Severity::Error) > 0).then_some(Severity::Error));
    let (project, style) = (escape(project), include_str!("report.css"));
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/>\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\"/>\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\
         <title>{project}{TITLE_END}<style>\n{style}</style></head>\n\
         <body><h1>{project}</h1><p>{verdict}{}.</p>{}\n{problems}<h2>Takes</h2><main>\n{takes}</main></body></html>\n",
        diagnosis.summary(),
        no_pictures.unwrap_or_default()
    )
}

fn note(text: std::fmt::Arguments) -> String {
    format!("<p class=\"note\">{}</p>", escape(text))
}

fn badge(severity: Option<Severity>) -> String {
    format!("<span class=\"badge {0}\">{0}</span> ", severity.map_or("passed", Severity::name))
}

/// The worst finding of a group, linked to its take.
fn problem(group: &[Finding], diagnosis: &Diagnosis) -> String {
    let Some(worst) = group.first() else { return String::new() };
    let place = match diagnosis.outcomes.iter().position(|it| Some(&it.case) == worst.case.as_ref()) {
        Some(index) => format!("<a href=\"#take-{index}\">{}</a>", escape(worst.place())),
        None => escape(worst.place()),
    };
    let others =
        if group.len() > 1 { format!(", the worst of {} takes", group.len()) } else { String::new() };
    let fix = worst.fix.as_ref().map(|fix| {
        let [action, effect, caveat] =
            [&fix.action, &fix.effect, &fix.caveat().unwrap_or_default()].map(escape);
        format!("<p><b>Fix:</b> {action} <span class=\"note\">({effect}). {caveat}</span></p>")
    });
    format!(
        "<article><h3>{}{} <span class=\"note\">{place}{others}</span></h3><p>{}</p>{}</article>\n",
        badge(Some(worst.severity)),
        worst.rule.title(),
        escape(&worst.message),
        fix.unwrap_or_default()
    )
}
