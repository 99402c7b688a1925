//! What a heading says its section is about.

/// A heading that fits several topics has the first that `NAMES` lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topic {
    /// What is not to be built, or is already done. It holds neither criteria nor tasks.
    Excluded,
    Criteria,
    /// When work counts as done, or may begin. Its boxes are no tasks.
    Done,
    /// Another checklist whose boxes are no tasks.
    Checklist,
    /// How to see that the work is right.
    Verification,
    Testing,
    Tasks,
    /// Where a plan lists its steps.
    Changes,
    /// The files that a plan touches. A section for each is a step, if the plan has no others.
    Files,
    /// Background and remarks.
    Aside,
    #[default]
    Other,
}

/// The names are in the form that [`key`] gives, and the notation of [`is_among`].
const NAMES: &[(Topic, &str)] = &[
    (
        Topic::Excluded,
        "*out of scope*|future phases|future considerations|future extensions|not in scope|\
         non goals|nongoals|removed requirements|qa results|dev agent record|\
         senior developer review*|file list|future work|future enhancements|future improvements|\
         対象外|スコープ外|非目标|范围外|fuera de alcance|fora de escopo|fora do escopo|\
         hors périmètre",
    ),
    (
        Topic::Criteria,
        "*acceptance criteri*|*acceptance scenario*|*acceptance test*|acceptance|\
         acceptance conditions|acceptance checks|acceptance checklist|acceptance evidence|\
         acceptance gate*|acceptance requirements|ac|acs|*success criteri*|criteria for success|\
         criteria for acceptance|criteria|measurable outcomes|*completion criteria|exit criteria|\
         done criteria|done when|conditions of satisfaction|*受け入れ基準*|*受け入れ条件*|\
         *受入基準*|*受入条件*|*受入れ基準*|*受入れ条件*|*受け入れシナリオ*|*受入シナリオ*|\
         *受け入れテスト*|*成功基準*|*完了条件*|*完了基準*|*合格基準*|*验收标准*|*验收场景*|\
         *验收条件*|*验收准则*|*接受标准*|*成功标准*|*完成标准*|验收|*驗收標準*|*驗收場景*|\
         *驗收情境*|*驗收條件*|*驗收準則*|*成功標準*|*成功準則*|驗收|*인수 기준*|*인수 조건*|\
         *인수 시나리오*|*수용 기준*|*수용 시나리오*|*수락 기준*|*수락 시나리오*|*승인 기준*|\
         *성공 기준*|*완료 조건*|*완료 기준*|*criterios de aceptaci*|*escenarios de aceptaci*|\
         *criterios de éxito*|*criterios de exito*|*critérios de aceit*|*criterios de aceit*|\
         *cenários de aceit*|*cenarios de aceit*|*critérios de sucesso*|*critères d accepta*|\
         *scénarios d accepta*|*critères de succès*|*critères de réussite*|*akzeptanzkriteri*|\
         *abnahmekriteri*|*akzeptanzszenari*|*erfolgskriteri*|*criteri di accettazione*|\
         *scenari di accettazione*|*criteri di successo*|*acceptatiecriteri*|*критерии приемки*|\
         *критерии приёмки*|*сценарии приемки*|*сценарии приёмки*|*критерии успеха*|\
         *критерии готовности*|*критерії прийняття*|*критерії приймання*|*kryteria akceptacji*|\
         *kabul kriterleri*|*tiêu chí chấp nhận*|*tiêu chí nghiệm thu*|*kriteria penerimaan*|\
         *معايير القبول*",
    ),
    (
        Topic::Done,
        "*definition of done*|dod|dod checklist|完了の定義|definición de terminado|definição de pronto",
    ),
    (
        Topic::Checklist,
        "definition of ready|*review checklist|self review*|pr checklist|pull request checklist|\
         *merge checklist|reviewer checklist|*quality checklist|validation checklist|\
         *compliance checklist|qa checklist|review acceptance checklist|task completeness*|\
         content quality|requirement completeness|execution status|constitution check|\
         quality gate*|sign off|signoff|approvals|open questions*|questions|questions to *|\
         questions for *|unresolved questions|status",
    ),
    (
        Topic::Tasks,
        "tasks|tasks subtasks|subtasks|task list|task breakdown|task checklist|todo|to do|todos|\
         progress|*tracker|next tasks|remaining tasks|open tasks|remaining work|\
         implementation tasks|implementation checklist|work items|action items|タスク|\
         タスク一覧|タスクリスト|作業|任务|任务列表|任务清单|任務|작업|작업 목록|tareas|tarefas|\
         tâches|aufgaben|задачи",
    ),
    (
        Topic::Verification,
        "verification|manual verification|final verification|automated verification|\
         end to end verification|testing verification|testing and verification|\
         tests verification|verification plan|verification steps|verification strategy|\
         verification checklist|verification criteria|verification testing|\
         verification and testing|verify|how to verify|how to test|validation plan|\
         validation criteria|validation steps|test plan|testing plan|success metrics|\
         expected outcomes|expected results|検証|検証方法|検証手順|動作確認|確認方法|テスト計画|\
         验证|验证方式|验证方法|验证步骤|验证计划|测试计划|测试与验证|驗證|驗證方式|검증|\
         검증 방법|verificación|verificacion|verificação|vérification|verification commands|\
         how to validate|validation checks|验证范围|検証項目|確認手順|verifikation|verifizierung|\
         verifica|проверка|верификация",
    ),
    (
        Topic::Testing,
        "testing|tests|test cases|test scenarios|testing strategy|test strategy|testing approach|\
         *testing checklist|test checklist|manual test*|testing validation|\
         testing and validation|validation|テスト|テスト方針|テスト戦略|テストリスト|测试|\
         tests to add|tests to write|new tests|testing require*|testing steps|test steps|\
         テスト項目|テストチェックリスト|테스트 체크리스트|测试清单|测试检查*|測試清單|\
         * de pruebas|* de testes|* de tests|테스트 계획|테스트 전략|test coverage*|测试策略|测试要点|测试方案|测试覆盖*|\
         測試|테스트|pruebas|testes|тестирование|тесты",
    ),
    (
        Topic::Aside,
        "context|background|overview|introduction|purpose*|problem*|motivation|why|goal|goals|\
         scope|notes|note|*notes|assumptions|dependencies*|prerequisites|risk*|references|\
         *decisions*|alternatives*|options*|current state*|root cause*|findings*|edge cases|\
         rollback*|rationale|architecture|implementation strategy|parallel*|*summary|\
         dependency graph|current implementation|current approach|existing implementation|\
         reference implementation|steps to reproduce|repro steps|reproduction steps|no changes*|\
         背景|概要|目的|備考|前提|設計判断|確認事項|コンテキスト|概述|目标|风险|contexto|\
         contexte|notas|контекст",
    ),
    (
        Topic::Files,
        "files|files to *|files changed|files modified|files touched|files affected|new files|\
         modified files|affected files|critical files*|key files|変更ファイル|変更対象ファイル|\
         対象ファイル|涉及文件|改动文件|修改文件|변경 파일|수정 파일",
    ),
    (
        Topic::Changes,
        "*changes|changes *|*steps|step by step*|*implementation|*implementation plan*|\
         implementation details|implementation scope|implementation sequence|\
         implementation outline|change areas|deliverables|decomposition|work breakdown|\
         proposed fix*|recommended fix*|proposed plan|fix plan|the solution|what to change|\
         what changes *|implementation order|implementation phases|implementation approach|\
         order of implementation|execution order|execution plan|plan|the plan|action plan|\
         detailed plan|*approach|solution|proposed solution|fix|fixes|the fix|phases|milestones|\
         work|work plan|実装方針|修正内容|修正方針|*改造|实现|实施|方案|実装|実装計画|実装手順|\
         実装ステップ|実装内容|変更内容|手順|*步骤|实施计划|实现方案|实施方案|实现计划|*改动|\
         改动*|修改*|变更*|*步驟|구현*|변경 사항|변경사항|pasos*|cambios*|implementación|passos|\
         etapas|mudanças|alterações|implementação|étapes|modifications|schritte|änderungen|\
         umsetzung|шаги*|изменения|план*|реализация",
    ),
];

impl Topic {
    pub fn of(title: &str) -> Self {
        let key = key(title);
        NAMES
            .iter()
            .find(|(_, names)| is_among(&key, names))
            .map_or(Self::Other, |(topic, _)| *topic)
    }

    /// Whether the section says how work is judged, and not what the work is.
    pub fn is_about_checking(self) -> bool {
        matches!(
            self,
            Self::Criteria | Self::Done | Self::Checklist | Self::Verification | Self::Testing
        )
    }
}

/// Whether the key is one of the names, which have `|` between them. A `*` at either end of a name
/// stands for any text.
pub fn is_among(key: &str, names: &str) -> bool {
    // Most keys are in no list, which one quick search shows.
    let may_match = names.contains('*') || names.contains(key);
    may_match && names.split('|').any(|name| matches_name(key, name))
}

fn matches_name(key: &str, name: &str) -> bool {
    match (name.strip_prefix('*'), name.strip_suffix('*')) {
        (Some(_), Some(_)) => key.contains(name.trim_matches('*')),
        (Some(end), None) => key.ends_with(end),
        (None, Some(start)) => key.starts_with(start),
        (None, None) => key == name,
    }
}

/// A title's words in lower case, without its number, punctuation and remarks in brackets.
pub fn key(title: &str) -> String {
    let title = crate::model::text::head(title, 200);
    let title = match title.split_once('、') {
        Some((number, rest)) if number.chars().count() <= 2 => rest,
        _ => title,
    };
    let mut plain = String::new();
    let mut in_brackets = false;
    for c in title.chars() {
        in_brackets |= matches!(c, '(' | '（');
        if in_brackets || !c.is_alphanumeric() {
            plain.push(' ');
        } else {
            plain.extend(c.to_lowercase());
        }
        in_brackets &= !matches!(c, ')' | '）');
    }
    let words = plain
        .split_whitespace()
        .skip_while(|word| word.chars().all(char::is_numeric));
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_is_known_through_its_decoration_and_not_by_a_look_alike() {
        for (title, topic) in [
            ("3.2 ✅ Success Criteria (mandatory):", Topic::Criteria),
            ("Critères d’acceptation", Topic::Criteria),
            ("七、测试策略", Topic::Testing),
            ("Testing & verification", Topic::Verification),
            ("Review & Acceptance Checklist", Topic::Checklist),
            ("Verified versions", Topic::Other),
            ("Input validation", Topic::Other),
        ] {
            assert_eq!(Topic::of(title), topic, "{title}");
        }
    }

    #[test]
    fn every_name_can_be_reached() {
        for (topic, names) in NAMES {
            for name in names.split('|').map(|name| name.replace('*', "x")) {
                assert_eq!(Topic::of(&name), *topic, "{name}");
            }
        }
    }
}
