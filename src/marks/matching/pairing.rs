//! Pairs each student with at most one claim. A claim is an author, or a row of a sheet, that was
//! looked up in the roster.

use super::directory::{Directory, Match, People};
use super::names::Name;
use crate::files::list_names;
use crate::marks::roster::Person;

/// An author, or a row of a sheet, with what its look-up found.
pub struct Claim {
    /// What messages call the author or the row, such as "the work of Jo Kim (7)".
    pub description: String,
    /// The name that was looked up. If no student has it, students with a similar name are doubted.
    pub name: String,
    pub found: Match,
    /// If the author is a group, its members. `found` is then ignored.
    pub members: People,
}

/// What is known of each student, in the roster's order.
pub struct Pairing {
    /// The position of the student's claim, if there is just one and it is certain.
    pub claims: Vec<Option<usize>>,
    pub doubts: Vec<Option<String>>,
    /// The doubt that each claim caused, in the order of the claims.
    pub claim_doubts: Vec<Option<String>>,
}

impl Claim {
    /// Whether the id says one thing and the name another.
    pub fn is_contradictory(&self) -> bool {
        self.members.is_empty() && matches!(self.found, Match::OtherName { .. } | Match::OtherId(_))
    }

    pub fn is_certain(&self) -> bool {
        !self.members.is_empty() || matches!(self.found, Match::Certain(_))
    }

    pub fn is_nobodys(&self) -> bool {
        self.members.is_empty() && matches!(self.found, Match::Nobody { .. })
    }
}

impl Pairing {
    /// `remedy` ends the message of each doubt.
    pub fn new(claims: &[Claim], people: &[Person], directory: &Directory, remedy: &str) -> Self {
        let mut pairing = Self {
            claims: vec![None; people.len()],
            doubts: vec![None; people.len()],
            claim_doubts: vec![None; claims.len()],
        };
        let mut add_doubt = |claim: usize, doubted: &People, cause: String| {
            for &person in doubted {
                pairing.claim_doubts[claim].get_or_insert_with(|| format!("{cause}; {remedy}"));
                pairing.doubts[person].get_or_insert_with(|| format!("{cause}; {remedy}"));
            }
        };
        let names = |candidates: &People| list_people(candidates, people);

        let mut own_claims = vec![Vec::new(); people.len()];
        for (index, claim) in claims.iter().enumerate() {
            if let (true, Match::Certain(person)) = (claim.members.is_empty(), &claim.found) {
                own_claims[*person].push(index);
            }
            for &member in &claim.members {
                own_claims[member].push(index);
            }
        }
        for (person, own) in own_claims.iter().enumerate() {
            if let [first, second, ..] = own[..] {
                let person = People::from([person]);
                let (first, second) = (&claims[first].description, &claims[second].description);
                for &claim in own {
                    add_doubt(
                        claim,
                        &person,
                        format!("both {first} and {second} match {}", names(&person)),
                    );
                }
            }
        }

        // A merely similar name casts doubt only on the students who have no claim of their own.
        let unclaimed: People = (0..people.len())
            .filter(|&person| own_claims[person].is_empty())
            .collect();
        for (index, claim) in claims
            .iter()
            .enumerate()
            .filter(|(_, claim)| !claim.is_certain())
        {
            let claimant = &claim.description;
            match &claim.found {
                Match::Ambiguous(candidates) => {
                    add_doubt(
                        index,
                        candidates,
                        format!("{claimant} matches several students: {}", names(candidates)),
                    );
                }
                Match::OtherName { by_id, by_name } => {
                    let name_fits = if by_name.is_empty() {
                        "another name".into()
                    } else {
                        format!("the name of {}", names(by_name))
                    };
                    add_doubt(
                        index,
                        &(by_id | by_name),
                        format!("{claimant} has the id of {}, but {name_fits}", names(by_id)),
                    );
                }
                Match::OtherId(by_name) => {
                    let candidates = by_name & &unclaimed;
                    add_doubt(
                        index,
                        &candidates,
                        format!(
                            "{claimant} has the name of {}, but another id",
                            names(&candidates)
                        ),
                    );
                }
                Match::Nobody { .. } => {
                    let name = Name::new(&claim.name);
                    let candidates = unclaimed
                        .iter()
                        .copied()
                        .filter(|&person| directory.resembles(&name, person))
                        .collect();
                    add_doubt(
                        index,
                        &candidates,
                        format!(
                            "{claimant} matches nobody, but resembles {}",
                            names(&candidates)
                        ),
                    );
                }
                Match::Certain(_) => {}
            }
        }
        for (person, own) in own_claims.iter().enumerate() {
            pairing.claims[person] = own
                .first()
                .copied()
                .filter(|_| pairing.doubts[person].is_none());
        }
        pairing
    }
}

pub fn list_people(positions: &People, people: &[Person]) -> String {
    list_names(positions.iter().map(|&person| people[person].full_label()))
}
