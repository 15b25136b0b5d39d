//! The top level of a tree file: its keys, its subtrees and the files that it includes.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;

use super::Loader;
use crate::blackboard::{Declaration, Operand};
use crate::definition::{Expr, Form};
use crate::internal::MAX_INCLUDES;
use crate::problem::unknown;
use crate::{Kind, LoadError, Problem, Source};

/// Of a tree and all that it includes, each file counted once.
const MAX_BYTES: usize = 4 << 20;

/// A file's name, and the folder of the file that includes it.
type Include = (Expr, Option<PathBuf>);

const KINDS: [(&str, Kind); 6] = [
    ("Bool", Kind::Bool),
    ("Int", Kind::Int),
    ("Number", Kind::Number),
    ("Point", Kind::Point),
    ("Actor", Kind::Actor),
    ("Text", Kind::Text),
];

impl<A: 'static, W: 'static> Loader<'_, A, W> {
    /// Reads the keys and subtrees of `first` and of all that it includes, and gives its root.
    pub(super) fn read_files(
        &mut self,
        first: &Source,
        default_root: Option<Expr>,
    ) -> Result<Expr, LoadError> {
        let mut seen = BTreeSet::from([first.identity()]);
        let mut pending = VecDeque::new();
        let root = self.read_file(first, &mut pending)?.or(default_root);
        let (mut complete, mut includes, mut bytes) = (true, 0, first.size());
        while let Some(include) = pending.pop_front() {
            let found = self.attempt(|loader| loader.find_file(&include));
            complete &= found.is_some();
            let new = found.filter(|source| seen.insert(source.identity()));
            (includes, bytes) = (includes + 1, bytes + new.as_ref().map_or(0, Source::size));
            if includes > MAX_INCLUDES || bytes > MAX_BYTES {
                let limits = format!("{MAX_INCLUDES} files or {} MB", MAX_BYTES >> 20);
                return Err(first
                    .problem(format!("it includes more than the limit of {limits}"))
                    .into());
            }
            if let Some(source) = new {
                let read = self.read_file(&source, &mut pending);
                complete &= self.note(read).is_some();
            }
        }
        // Without all its files, every use of their keys and subtrees would be reported too.
        let root = root.filter(|_| complete);
        if root.is_none() {
            LoadError::check(std::mem::take(&mut self.problems))?;
        }
        root.ok_or_else(|| first.problem("the tree has no `root`").into())
    }

    fn read_file(
        &mut self,
        source: &Source,
        pending: &mut VecDeque<Include>,
    ) -> Result<Option<Expr>, Problem> {
        let file = source.parse()?;
        if !matches!(&file.form, Form::Call(name, _) if name.as_deref().is_none_or(|name| name == "Tree"))
        {
            return Err(file.expected("`Tree(root: ..)`"));
        }
        let fields = self.fields(&file, &["root", "keys", "subtrees", "include"]);
        for (name, value) in self.entries(&fields, "keys") {
            let Some(key) = self.attempt(|loader| loader.declaration(name, value)) else {
                continue;
            };
            let declared = self.keys.declare(key).map_err(|clash| value.problem(clash.to_string()));
            self.note(declared);
        }
        for (name, definition) in self.entries(&fields, "subtrees") {
            self.define_subtree(name, definition);
        }
        let includes = self.optional_list(&fields, "include");
        let includes = includes.iter().take(MAX_INCLUDES + 1);
        pending.extend(includes.map(|name| (name.clone(), source.folder.clone())));
        Ok(fields.get("root").cloned())
    }

    fn find_file(&self, (name, folder): &Include) -> Result<Source, Problem> {
        let text = name.word().ok_or_else(|| name.expected("a file's name"))?;
        let beside = folder.as_ref().map(|folder| folder.join(text));
        // Reading a pipe or a device might never end.
        if let Some(path) = beside.filter(|path| path.is_file()) {
            return Source::open(path).map_err(|error| name.problem(error.to_string()));
        }
        let known = &self.vocabulary.files;
        let found = known.iter().rfind(|file| file.name() == text).cloned();
        found.ok_or_else(|| name.problem(unknown("file", text, known.iter().map(Source::name))))
    }

    /// `Kind`, a first value, `Kind(value)`, or any of those inside `Shared(..)`.
    fn declaration(&self, name: &str, expr: &Expr) -> Result<Declaration, Problem> {
        let inner = match expr.arguments() {
            [only] => Some(&only.value),
            _ => None,
        };
        let constant = |expr: &Expr| match self.reader(expr).operand() {
            Ok(Operand::Constant(value)) => Ok(value),
            _ => Err(expr.expected("a first value")),
        };
        let (kind, initial) = match (expr.name(), inner) {
            (Some("Shared"), Some(inner)) => {
                return Ok(Declaration { shared: true, ..self.declaration(name, inner)? });
            }
            (None, _) => constant(expr).map(|value| (value.kind(), Some(value)))?,
            (Some(word), _) => {
                let found = KINDS.iter().find(|(known, _)| *known == word);
                let (_, kind) = *found.ok_or_else(|| {
                    expr.problem(unknown("type", word, KINDS.map(|(known, _)| known)))
                })?;
                expr.fields(&["value"]).try_for_each(|field| field.map(drop))?;
                let convert = |inner: &Expr| {
                    constant(inner)?.into_kind(kind).ok_or_else(|| inner.expected(kind))
                };
                (kind, inner.map(convert).transpose()?)
            }
        };
        Ok(Declaration { initial, ..Declaration::new(name, kind) })
    }
}
