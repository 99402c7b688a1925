//! How a title says that its task is done, or is not to be done.

use crate::documents::topic;

const TICKS: [&str; 6] = ["✅", "✔️", "✔", "✓", "[x]", "[X]"];
const WORDS: &str = "done|complete|completed|implemented|shipped|完了|済|完成|已完成|완료|hecho|\
    completado|concluído|terminé|erledigt|готово|выполнено";

/// The title without its mark, if it has one: `✅ Parse`, `Parse (done)`, `Parse — ✅ DONE`.
pub fn unmarked(title: &str) -> Option<&str> {
    let before = TICKS
        .iter()
        .chain(&["[DONE]"])
        .find_map(|tick| title.strip_prefix(tick));
    before
        .or_else(|| before_tick(title))
        .or_else(|| before_bracketed_word(title))
        .or_else(|| before_dashed_word(title))
        .map(str::trim)
}

/// Whether a table's cell says that its row is done.
pub fn is_status(cell: &str) -> bool {
    TICKS.iter().any(|tick| cell.starts_with(tick)) || says_done(cell)
}

/// In `Show ✅ when saved` the tick is no mark.
fn before_tick(title: &str) -> Option<&str> {
    let (rest, remark) = TICKS.iter().find_map(|tick| title.rsplit_once(tick))?;
    let remark = topic::key(remark);
    let is_mark = remark.is_empty() || topic::is_among(&remark, WORDS);
    is_mark.then(|| rest.trim_end_matches([' ', '-', '–', '—', '(', '[']))
}

fn before_bracketed_word(title: &str) -> Option<&str> {
    let (rest, word) = title
        .strip_suffix([')', ']', '）'])?
        .rsplit_once(['(', '[', '（'])?;
    says_done(word).then_some(rest)
}

/// After a dash only capitals count, since `Phase 2 — complete` may be an order.
fn before_dashed_word(title: &str) -> Option<&str> {
    let (rest, word) = [" — ", " – ", " - "]
        .iter()
        .find_map(|dash| title.rsplit_once(dash))?;
    let is_mark = says_done(word) && !word.contains(char::is_lowercase);
    is_mark.then_some(rest)
}

fn says_done(word: &str) -> bool {
    topic::is_among(&word.trim().to_lowercase(), WORDS)
}

/// Whether a remark in the title takes the task out of the work: `Parse (later, out of scope)`,
/// `Parse ⏭️ SKIPPED`. Outside brackets only capitals count, since `List skipped rows` is work.
pub fn is_set_aside(title: &str) -> bool {
    const WORDS: &str = "skip|skipped|cancelled|canceled|deferred|dropped|postponed|future|later|\
        out of scope|not in scope|not needed|won t do|対象外|スキップ|見送り|保留|跳过";
    let mut remarks = title
        .split(['(', '[', '（'])
        .skip(1)
        .filter_map(|rest| rest.split_once([')', ']', '）']));
    let is_remarked = remarks.any(|(remark, _)| {
        remark
            .split([',', ';', ':', '—', '–', '-', '/'])
            .any(|part| topic::is_among(&topic::key(part), WORDS))
    });
    let last_words = title
        .rsplit(|c: char| !c.is_ascii_uppercase() && c != ' ')
        .next()
        .unwrap_or_default();
    let before = title.strip_suffix(last_words).unwrap_or_default();
    is_remarked
        || (!before.ends_with(char::is_alphanumeric)
            && topic::is_among(&topic::key(last_words), WORDS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_no_part_of_the_title() {
        for title in [
            "✅ Parse",
            "Parse ✅",
            "Parse (done)",
            "Parse - DONE",
            "Parse — ✅ Complete (May 5)",
            "Parse (✅ 完了)",
        ] {
            assert_eq!(unmarked(title), Some("Parse"), "{title}");
        }
    }

    #[test]
    fn look_alikes_leave_the_task_open() {
        for title in [
            "Mark it DONE",
            "Show ✅ when saved",
            "Parse (not done)",
            "Parse ✅ partly",
            "Phase 2 — complete",
        ] {
            assert_eq!(unmarked(title), None, "{title}");
        }
    }
}
