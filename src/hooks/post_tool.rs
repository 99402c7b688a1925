//! PostToolUse and PostToolUseFailure.

use crate::host::event::Event;
use crate::host::question::{Dialog, Question};
use crate::host::reply::Reply;
use crate::interview::{self, consent, engine, interaction, triggers};
use crate::model::error::{Kind, Result};
use crate::policy::{breach, breaker, call, position, verdict};
use crate::project::{Project, tool_call};
use crate::snapshot::Snapshot;
use crate::store::Channel;
use crate::workflow::{self, Phase, lifecycle};

pub fn handle(event: &Event, project: &mut Project) -> Result<Reply> {
    let (tool, failed) = (event.text("tool_name"), event.text("hook_event_name") == "PostToolUseFailure");
    if tool == "AskUserQuestion" && !failed {
        (project.actor.channel, project.with_history) = (Channel::Click, true);
        let dialog = event.get::<Dialog>("tool_response").unwrap_or_default();
        return project.transact(|snap| answers(snap, &dialog)).map(|()| Reply::NoObjection);
    }
    let input = event.tool_input();
    let (digest, summary) = (call::digest(&tool, &input), || call::summary(&tool, &input));
    let (watch, may_have_merged) = project.transact(|snap| {
        snap.tell_unshown();
        verdict::note_confirmed(snap, &digest, summary);
        if !failed {
            breaker::succeeded(snap);
            triggers::evidence(&input)
                .into_iter()
                .for_each(|(trigger, evidence)| triggers::raise(snap, trigger, &evidence));
        } else if event.get("is_interrupt") != Some(true) {
            breaker::failed(snap, &digest, &summary(), &event.text("error"))?;
        }
        let in_closure = snap.in_force().is_some_and(|workflow| workflow.phase == Phase::Closure);
        Ok((snap.notes().watch.take_if(|watch| watch.call == digest), in_closure && !failed))
    })?;
    if let Some(watch) = watch {
        let stamps = project.tree.stamps(&project.cwd, watch.files());
        project.update(|snap| breach::compare(snap, &watch, &stamps, &summary()))?;
    }
    if may_have_merged && tool_call::read(project, tool, input).proves_a_merge() {
        project.update(lifecycle::finish)?;
    }
    Ok(Reply::NoObjection)
}

fn answers(snap: &mut Snapshot, dialog: &Dialog) -> Result<()> {
    snap.notes().turn.asked = true;
    for question in &dialog.questions {
        match dialog.answer(question) {
            Some(answer) => answered(snap, question, answer, dialog.questions.len() == 1)?,
            None => interaction::unanswered(snap, &question.question)?,
        }
    }
    let silence = dialog.questions.iter().all(|question| dialog.answer(question).is_none());
    if silence && interview::current(snap).is_some_and(|inquiry| inquiry.is_open() && inquiry.paused.is_none()) {
        engine::pause(snap, &t!("a question went unanswered", "質問への回答がありませんでした"))?;
    }
    Ok(())
}

/// An answer is consent only to the very question that we would issue now, asked on its own.
fn answered(snap: &mut Snapshot, question: &Question, answer: &str, alone: bool) -> Result<()> {
    let (of_gate, of_interview) = (workflow::question::current(snap), consent::question(snap).ok().flatten());
    let outcome = if alone && of_interview.as_ref() == Some(question) {
        consent::answered(snap, question, answer)
    } else if alone && of_gate.as_ref() == Some(question) {
        workflow::question::answered(snap, question, answer)
    } else {
        if answer.starts_with("Approve")
            && (of_gate.is_some() || of_interview.is_some_and(|_| interview::gate::due(snap).is_some()))
        {
            snap.tell(t!(
                "That answer approved nothing: the question was not ours as it stands, or its subject has changed.",
                "この回答は承認として扱われません。質問が発行したものと異なるか、対象が変更されています。"
            ));
            snap.brief(
                "That was no approval. Run `ccc-hook question` again, and ask its JSON unchanged and on its own.",
            );
            return Ok(());
        }
        interaction::answered(snap, &question.question, answer);
        engine::hear(snap, &question.question, answer, question.index_of(answer).is_none() && !question.multi_select);
        return Ok(());
    };
    match outcome {
        Err(error) if error.kind == Kind::AwaitsChecks => return Err(error),
        Err(refusal) => snap.tell(refusal.to_string()),
        Ok(()) => snap.session_mut().confirmations.resolve(),
    }
    snap.out.messages.context.extend(snap.out.messages.notices.clone());
    snap.out.messages.context.extend(position::next_for_agent(snap));
    Ok(())
}
