//! Programs that copy, move, link, download, pack and unpack.

use crate::guard::Tamper;
use crate::guard::args::{Args, Invocation, is_option};
use crate::guard::simulation::{FileOp, Loss, Shell};
use crate::guard::target::without_top_domain;
use crate::guard::words::{
    contains_any, file_name, has_extension, names_non_production, names_production,
};
use crate::model::ours;
use crate::model::patterns::wildcard;
use crate::model::risk::Risk;
use crate::model::text::is_listed;

/// Reads the call if it is one of theirs.
pub fn read(shell: &mut Shell, call: Invocation) -> bool {
    let Invocation { program, args, .. } = call;
    match program {
        "rsync" if args.is_dry_run() || args.has("-n") => {}
        "cp" | "mv" | "ln" | "link" | "install" | "rsync" | "scp" | "ditto" => copy(shell, call),
        "curl" => {
            let folder = args
                .value("--output-dir")
                .map(|folder| format!("{folder}/"))
                .unwrap_or_default();
            let remote = if args.has("-O --remote-name") {
                url_name(args)
            } else {
                None
            };
            for file in args.values("-o --output").chain(remote) {
                shell.modify(&format!("{folder}{file}"), FileOp::Replace, "download");
            }
            shell.modify_each(
                args.values("--dump-header --cookie-jar -D -c"),
                FileOp::Replace,
                "download",
            );
        }
        "wget" if args.has("--spider") || args.iter().any(|word| word.ends_with("O-")) => {}
        "wget" => {
            let folder = args.value("-P --directory-prefix").unwrap_or(".");
            let implied = format!("{folder}/{}", url_name(args).unwrap_or_default());
            match args.value("-O --output-document") {
                Some(file) => shell.modify(file, FileOp::Replace, "download"),
                None => shell.modify(&implied, FileOp::Write, "download"),
            }
        }
        "tar" | "bsdtar" => tar(shell, args),
        "unzip" if args.has("-l -p -t -v -Z") => {}
        "unzip" => unpack(
            shell,
            args.value("-d"),
            args.operands("-d -x -P").get(1..).unwrap_or_default(),
        ),
        "7z" | "7za" if is_listed("x e", args.first()) => unpack(shell, args.value("-o"), &[]),
        "zip" => {
            let mut paths = args.operands("-x").into_iter();
            shell.modify_each(paths.next(), FileOp::Write, "archive");
            if args.has("-m --move") {
                shell.modify_each(paths, FileOp::Move, "archive");
            }
        }
        "gzip" | "gunzip" | "bzip2" | "bunzip2" | "xz" | "unxz" | "zstd"
            if args.has("-c -l -t --stdout --list --test") => {}
        "gzip" | "gunzip" | "bzip2" | "bunzip2" | "xz" | "unxz" | "zstd" => {
            let keeps = args.has("-k --keep") || (program == "zstd" && !args.has("--rm"));
            for path in args.operands("") {
                match path
                    .rsplit_once('.')
                    .filter(|(_, suffix)| is_listed("gz bz2 xz zst", suffix))
                {
                    Some((unpacked, _)) => shell.modify(unpacked, FileOp::Write, "archive"),
                    None if keeps => shell.modify(&format!("{path}.gz"), FileOp::Write, "archive"),
                    None => shell.modify(path, FileOp::Write, "archive"),
                }
            }
        }
        _ => return false,
    }
    true
}

/// Notes the local file that a copy from a bucket or a container writes. The tables judge the rest.
pub fn fetch(shell: &mut Shell, Invocation { program, args, .. }: Invocation) {
    if program == "aws" && args.after("get-object").is_some() && has_extension(args.last()) {
        let is_a_value = args.iter().rev().nth(1).is_some_and(is_option);
        if !is_a_value {
            shell.modify(args.last(), FileOp::Replace, "download");
        }
    }
    if is_listed("aws gsutil gcloud docker podman kubectl oc rclone", program)
        && !args.is_dry_run()
        && let Some(paths) = args.after("cp copy sync")
        && let [source, target] =
            *paths.operands("-n -c --profile --region --exclude --include --endpoint-url")
        && is_remote(source)
        && !is_remote(target)
    {
        let path = if target.ends_with(['/', '.']) {
            format!("{target}/{}", file_name(source))
        } else {
            target.into()
        };
        shell.modify(&path, FileOp::Replace, "download");
    }
}

fn url_name(args: Args<'_>) -> Option<&str> {
    args.iter()
        .find(|word| word.contains("://"))?
        .split('?')
        .next()
        .map(file_name)
}

fn is_remote(word: &str) -> bool {
    word.split_once(':')
        .is_some_and(|(host, _)| host.len() > 1 && !host.contains('/'))
}

pub fn copy(shell: &mut Shell, Invocation { program, args, .. }: Invocation) {
    let (valued, folder) = match program {
        "rsync" => (
            "-e -f --exclude --include --filter --exclude-from --rsh",
            None,
        ),
        "scp" => ("-i -P -o -F -J", None),
        _ => (
            "-t -S -m -o -g --target-directory",
            args.value("-t --target-directory"),
        ),
    };
    let mut sources = args.operands(valued);
    let target = match folder {
        Some(folder) => folder,
        None if program == "ln" && sources.len() == 1 => ".",
        None => match sources.pop() {
            Some(last) => last,
            None => return,
        },
    };
    let mirrors = args
        .iter()
        .any(|word| word.starts_with("--delete") || word == "--del");
    if is_remote(target) {
        return upload(shell, target, mirrors);
    }
    let host_folder = shell.site.host.names().folder;
    let into_folder = !args.has("-T --no-target-directory")
        && (folder.is_some()
            || sources.len() > 1
            || target.ends_with(['/', '.'])
            || shell.locate(target).is_some_and(|path| {
                path == shell.site.root
                    || path.ends_with(host_folder)
                    || !shell.list(&path).is_empty()
            }));
    if sources.is_empty() {
        shell.modify(target, FileOp::Create, "copy");
    }
    // A link is another way to write to what it points to.
    let links = is_listed("ln link", program)
        || (program == "cp" && args.has("-l -s --link --symbolic-link"));
    let moves = program == "mv" || args.has("--remove-source-files");
    let overwrites = if links {
        args.has("-f --force")
    } else {
        !args.has("-n --no-clobber --ignore-existing")
    };
    let merges = args.has("-T") && args.has("-r -R -a");
    for source in sources {
        if moves {
            // What is moved to a temporary folder is as good as removed.
            let op = if shell.is_scratch(target) {
                FileOp::Remove
            } else {
                FileOp::Move
            };
            shell.modify(source, op, "move");
        } else if links && let Some(name) = shell.our_file(source) {
            shell.tamper(Tamper::OurFile(name), "our-file");
        }
        let copies_content =
            source.ends_with("/.") || (program == "rsync" && source.ends_with('/')) || merges;
        let name = file_name(source.rsplit(':').next().unwrap_or(source));
        if copies_content {
            copy_content(shell, source, target, args, mirrors);
        } else {
            let destination = if into_folder {
                format!("{}/{name}", target.trim_end_matches('/'))
            } else {
                target.to_owned()
            };
            let content = shell.written_content(source);
            let op = match &content {
                _ if into_folder && name == host_folder => FileOp::Edit,
                Some(content) if !into_folder => FileOp::Overwrite(content),
                _ => FileOp::Write,
            };
            shell.modify(&destination, op, "copy");
            if overwrites {
                // What is moved there is not the call's own writing.
                shell.lose(
                    &destination,
                    if moves {
                        Loss::Removed
                    } else {
                        Loss::Rewritten
                    },
                );
            }
            if moves {
                shell.note_move(source, &destination);
            }
        }
    }
}

/// Notes the risk of a copy to another machine.
fn upload(shell: &mut Shell, target: &str, mirrors: bool) {
    let is_served = contains_any(target, ":/var/www :/srv/ :/opt/ public_html /nginx/");
    let login = target.split(':').next().unwrap_or_default();
    let host = without_top_domain(login.rsplit('@').next().unwrap_or_default());
    if (names_production(target) && !target.contains(":/tmp"))
        || (is_served && !names_non_production(host))
    {
        shell.risk(Risk::Deploy, "copy-to-production");
    } else if mirrors {
        shell.risk(Risk::Delete, "mirror");
    }
}

/// Notes the copying of a folder's content into `target`.
fn copy_content(shell: &mut Shell, source: &str, target: &str, args: Args, mirrors: bool) {
    shell.modify(target, FileOp::Edit, "copy");
    if mirrors && !shell.is_disposable(target) {
        shell.risk(Risk::Delete, "mirror");
    }
    let copied = shell
        .locate(source)
        .map(|folder| shell.list(&folder))
        .unwrap_or_default();
    if mirrors {
        shell.lose(target, Loss::Removed);
    }
    for name in &copied {
        shell.lose(&format!("{target}/{name}"), Loss::Rewritten);
    }
    if shell.locate(target).as_deref() != Some(shell.site.root) {
        return;
    }
    for name in ours::FILES {
        let is_excluded = args
            .values("--exclude")
            .any(|pattern| wildcard(pattern, name));
        if !is_excluded && (mirrors || copied.iter().any(|other| other == name)) {
            return shell.tamper(Tamper::OurFile(name), "our-file");
        }
    }
}

fn tar(shell: &mut Shell, args: Args) {
    // The first word holds options even without a dash.
    let mut words = args.0.to_vec();
    if let Some(first) = words.first_mut()
        && !first.starts_with('-')
    {
        first.insert(0, '-');
    }
    let args = Args(&words);
    let members = args.operands("-f -C -T -X --file --directory --exclude --strip-components");
    if args.has("-x --extract --get") && !args.has("-O --to-stdout") {
        unpack(shell, args.value("-C --directory"), &members);
    } else if args.has("-c -r -u --create --append --update") {
        shell.modify_each(args.values("-f --file"), FileOp::Write, "archive");
        if args.has("--remove-files") {
            shell.modify_each(members, FileOp::Move, "archive");
        }
    }
}

fn unpack(shell: &mut Shell, folder: Option<&str>, members: &[&str]) {
    let folder = folder.unwrap_or(".");
    if !members.iter().all(|member| has_extension(member)) || members.is_empty() {
        shell.modify(folder, FileOp::Edit, "unpack");
    }
    for member in members {
        shell.modify(&format!("{folder}/{member}"), FileOp::Edit, "unpack");
    }
}
