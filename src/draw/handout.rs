//! A listing as LaTeX, in the style of a handout.

use itertools::Itertools;

use super::figure::font::Charset;
use super::figure::latex;
use crate::listing::{Face, Handout, Piece};

/// Deeper blocks are drawn at this depth, so that some room is left for their code.
const MAX_DEPTH: usize = 16;
/// A longer name or comment is cut, so that its row fits in the memory of TeX and on a page.
const MAX_CHARACTERS: usize = 2000;

/// The file compiles by itself, and is only the listing when it is input into a document. A row has a bar for each
/// block around it, and wraps if it is too long.
pub(crate) fn document(Handout(rows): &Handout) -> String {
    let rows = rows.iter().map(|(depth, pieces)| row(*depth, pieces)).join("\n");
    format!(
        r"% Compile this file with pdflatex, or \input it after \usepackage{{graphicx}}.
\expandafter\ifx\csname @nodocument\endcsname\relax\def\jetonend{{}}\else
  \documentclass[a4paper]{{article}}
  \usepackage[margin=2cm]{{geometry}}
  \usepackage{{graphicx}}
  \pagestyle{{empty}}
  \def\jetonend{{\end{{document}}}}
  \begin{{document}}
\fi
\par\begingroup
\frenchspacing\parindent=0pt\parskip=0pt
\def\blockbar{{\kern.3em\vrule width.3pt\kern1.2em}}
\def\row#1#2{{\setbox0=\hbox{{#1}}\nointerlineskip\hbox{{#1\vtop{{\hsize=\linewidth\advance\hsize by-\wd0
  \rightskip=0pt plus1fil\hangindent=2em\hyphenpenalty=10000\noindent\strut#2\strut}}}}\penalty0 }}
{rows}
\endgroup
\jetonend
"
    )
}

fn row(depth: usize, pieces: &[Piece]) -> String {
    let typeset = |(position, piece): (usize, &Piece)| {
        let text = if piece.text == " " { piece.text.clone() } else { text(&piece.text) };
        match piece.face {
            _ if text.is_empty() => text,
            Face::Plain => text,
            Face::Keyword => format!("\\textbf{{{text}}}"),
            Face::Message => format!("\\textsf{{{text}}}"),
            Face::Name => format!("\\textit{{{text}}}{}", subscript(&piece.subscript)),
            Face::Comment => {
                format!(
                    "{}{{\\small$\\triangleright$ \\textsl{{{text}}}}}",
                    if position > 0 { "\\quad" } else { "" }
                )
            }
        }
    };
    // TeX reads a file by lines of a limited length.
    let code = pieces
        .iter()
        .enumerate()
        .map(typeset)
        .chunks(40)
        .into_iter()
        .map(|mut part| part.join(""))
        .join("%\n{}");
    format!("\\row{{{}}}{{{code}}}", "\\blockbar".repeat(depth.min(MAX_DEPTH)))
}

fn subscript(process: &str) -> String {
    match process {
        "" => String::new(),
        _ if process.len() == 1 && process != "_" => format!("$_{{{process}}}$"),
        _ => format!("$_{{\\mbox{{\\scriptsize\\itshape {}}}}}$", text(process)),
    }
}

fn text(words: &str) -> String {
    latex::escaped(&Charset::Latex.displayable(words, MAX_CHARACTERS))
}
