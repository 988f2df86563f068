//! A figure as TikZ. The file compiles by itself, and is only a picture when it is input into a
//! document that has loaded TikZ.

use itertools::Itertools;

use super::canvas::{Shape, TINT_OPACITY, Text, number};
use super::colour::{Colour, Pen};
use super::latex;
use crate::draw::geometry::Point;

/// TeX's largest length is 16,383 points, and the largest page of a PDF 14,400.
pub(super) const LONGEST_SIDE: f64 = 14_000.0;
/// The most shapes that fit in pdflatex's memory, with room to spare.
pub(super) const MAX_SHAPES: usize = 6_000;

pub(super) fn document<'a>(size: Point, shapes: impl Iterator<Item = &'a Shape>) -> String {
    let mut colours = Vec::new();
    let commands = shapes.map(|shape| command(shape, &mut colours)).join("\n");
    let define =
        |colour: &Colour| format!("\\definecolor{{jeton{colour:?}}}{{HTML}}{{{}}}\n", colour.hex());
    let usage = say!("figure-tikz-usage");
    let definitions: String = colours.iter().unique().map(define).collect();
    let (width, height, page_width, page_height) = (size.x, size.y, size.x + 1.0, size.y + 1.0);
    format!(
        r"% {usage}
\ifdefined\tikzpicture\def\jetonend{{}}\else
  \documentclass{{article}}
  \usepackage[papersize={{{page_width}pt,{page_height}pt}},margin=0pt]{{geometry}}
  \usepackage{{tikz}}
  \pagestyle{{empty}}\parindent=0pt\topskip=0pt
  \def\jetonend{{\end{{document}}}}
  \begin{{document}}
\fi
\begin{{tikzpicture}}[x=1pt, y=-1pt, line join=round, inner sep=0pt, outer sep=0pt,
  size/.style={{font=\normalfont\sffamily\fontsize{{#1}}{{#1}}\selectfont}},
  bold size/.style={{font=\normalfont\sffamily\bfseries\fontsize{{#1}}{{#1}}\selectfont}}]
{definitions}\useasboundingbox (0,0) rectangle ({width},{height});
\fill[white] (0,0) rectangle ({width},{height});
{commands}
\end{{tikzpicture}}%
\jetonend
"
    )
}

/// The TikZ command for `shape`. The colours that it uses are added to `colours`.
fn command(shape: &Shape, colours: &mut Vec<Colour>) -> String {
    let (fill, pen, path) = match shape {
        Shape::Line(points, pen) => (None, Some(*pen), points.iter().map(pair).join(" -- ")),
        Shape::Polygon(points, fill, pen) => {
            (*fill, *pen, points.iter().map(pair).join(" -- ") + " -- cycle")
        }
        Shape::Tint(points, colour) => {
            let path = points.iter().map(pair).join(" -- ");
            (Some(*colour), None, format!("[fill opacity={TINT_OPACITY}] {path} -- cycle"))
        }
        Shape::Circle(centre, radius, fill, pen) => {
            (*fill, *pen, format!("{} circle[radius={}pt]", pair(centre), number(*radius)))
        }
        Shape::Text(text) => {
            colours.push(text.font.colour);
            return node(text);
        }
    };
    colours.extend(fill.into_iter().chain(pen.map(|pen| pen.colour)));
    let mut options = Vec::from_iter(fill.map(|colour| format!("fill=jeton{colour:?}")));
    if let Some(Pen { colour, width, dash }) = pen {
        options.push(format!("draw=jeton{colour:?}, line width={width}pt"));
        options.extend(dash.map(|[on, off]| format!("dash pattern=on {on}pt off {off}pt")));
    }
    format!("\\path[{}] {path};", options.join(", "))
}

fn node(text: &Text) -> String {
    let anchor = if text.is_flush_left { "base west" } else { "base" };
    let (font, degrees) = (text.font, number(-text.degrees()));
    let key = if font.is_bold { "bold size" } else { "size" };
    let mut options = format!("anchor={anchor}, {key}={}, text=jeton{:?}", font.size, font.colour);
    options.extend((degrees != 0.0).then(|| format!(", rotate={degrees}")));
    format!("\\node[{options}] at {} {{{}}};", pair(&text.anchor()), latex::escaped(&text.words))
}

fn pair(at: &Point) -> String {
    format!("({},{})", number(at.x), number(at.y))
}
