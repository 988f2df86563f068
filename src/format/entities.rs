//! The character entities and HTML found in GML and DOT strings.

use std::borrow::Cow;

/// The names of U+00A0 to U+00FF, in order.
const LATIN_1: &str = "nbsp,iexcl,cent,pound,curren,yen,brvbar,sect,uml,copy,ordf,laquo,not,shy,\
    reg,macr,deg,plusmn,sup2,sup3,acute,micro,para,middot,cedil,sup1,ordm,raquo,frac14,frac12,\
    frac34,iquest,Agrave,Aacute,Acirc,Atilde,Auml,Aring,AElig,Ccedil,Egrave,Eacute,Ecirc,Euml,\
    Igrave,Iacute,Icirc,Iuml,ETH,Ntilde,Ograve,Oacute,Ocirc,Otilde,Ouml,times,Oslash,Ugrave,\
    Uacute,Ucirc,Uuml,Yacute,THORN,szlig,agrave,aacute,acirc,atilde,auml,aring,aelig,ccedil,\
    egrave,eacute,ecirc,euml,igrave,iacute,icirc,iuml,eth,ntilde,ograve,oacute,ocirc,otilde,ouml,\
    divide,oslash,ugrave,uacute,ucirc,uuml,yacute,thorn,yuml";
const LONGEST_NAME: usize = "#x0010FFFF".len();

/// Replaces `&eacute;` and `&#233;` by `é`. Any other ampersand stands for itself.
pub(super) fn decode(text: &str) -> Cow<'_, str> {
    let Some((first, rest)) = text.split_once('&') else { return text.into() };
    let mut decoded = first.to_owned();
    for piece in rest.split('&') {
        let named = piece.split_once(';').and_then(|(name, tail)| Some((character(name)?, tail)));
        let (character, tail) = named.unwrap_or(('&', piece));
        decoded.push(character);
        decoded.push_str(tail);
    }
    decoded.into()
}

fn character(name: &str) -> Option<char> {
    match name {
        _ if name.len() > LONGEST_NAME => None,
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        _ => char::from_u32(match name.strip_prefix('#') {
            Some(number) => match number.strip_prefix(['x', 'X']) {
                Some(hex) => u32::from_str_radix(hex, 16).ok()?,
                None => number.parse().ok()?,
            },
            None => 0xA0 + LATIN_1.split(',').position(|known| known == name)? as u32,
        }),
    }
}

/// The text of an HTML label, with a space wherever a line or a cell starts.
pub(super) fn without_tags(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for (tag, after) in pieces.filter_map(|piece| piece.split_once('>')) {
        if ["br", "td"]
            .iter()
            .any(|name| tag.get(..2).is_some_and(|t| t.eq_ignore_ascii_case(name)))
        {
            text.push(' ');
        }
        text.push_str(after);
    }
    text
}
