//! Formulae and SMILES, in which letter case counts: `Co` is cobalt, and `CO` is not.

const ELEMENTS: &str = "H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge \
    As Se Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er \
    Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am";

/// Whether two spellings that differ only in letter case name different things.
pub(crate) fn are_different_substances(a: &str, b: &str) -> bool {
    a != b
        && a.eq_ignore_ascii_case(b)
        && (is_substance(a) && is_substance(b) || a == "Na" || b == "Na")
}

/// Whether the text is made of elements, bonds, brackets and counts.
pub fn is_substance(text: &str) -> bool {
    // The lower-case atoms of SMILES stand only in rings, each of which has a digit at both ends.
    let has_ring = ('1'..='9').any(|digit| text.matches(digit).count() >= 2);
    let mut rest = text;
    while !rest.is_empty() {
        let element = [2, 1].into_iter().find(|&length| {
            rest.get(..length)
                .is_some_and(|start| ELEMENTS.split(' ').any(|symbol| symbol == start))
        });
        let is_other = |c: char| {
            c.is_ascii_digit() || "()[]=#+-@/\\.%:".contains(c) || has_ring && "bcnops".contains(c)
        };
        let Some(length) = element.or(rest.starts_with(is_other).then_some(1)) else {
            return false;
        };
        rest = &rest[length..];
    }
    text.contains(char::is_alphabetic)
}
