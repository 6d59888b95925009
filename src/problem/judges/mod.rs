//! The table of judge problems, used for solving and by `bundle`, `gen`, `check` and `race`.

mod builder;
pub mod platform;

use std::sync::LazyLock;

use crate::board::goal::Goal;
use crate::board::moves::Move::{Down, Left, Right, Up};
use crate::input::format::{Count, Size};
use crate::input::queries::{Field, QueryFormat};
use crate::output::boards::{BoardDelimiters, BoardStyle};
use crate::problem::{AcceptedPaths, Problem, ProblemKind};
use platform::Platform;

#[derive(Debug)]
pub struct Judge {
    pub id: &'static str,
    pub title: &'static str,
    pub languages: Languages,
    pub platform: Platform,
    pub problem: Problem,
}

/// The `bundle` languages that a judge accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Languages {
    CppAndRust,
    Cpp,
    CppAndUnconfirmedRust,
    /// Its last known Rust compiler is too old for a generated submission.
    CppAndOldRust,
    /// None: the judge accepts only Java.
    Java,
    /// None: the judge has shut down, and its format is provided for practice.
    Closed,
}

/// Any number of 3x3 boards in rows, each answered with its distance or `-1`.
fn create_distance_problem() -> Problem {
    Problem::DEFAULT
        .fixed_size(3, 3)
        .goal(Some(Goal::Last))
        .count(Count::Absent)
        .delimiters(BoardDelimiters::ROWS)
        .templates("{moves}", "-1")
}

fn create_solvability_problem() -> Problem {
    create_distance_problem()
        .kind(ProblemKind::Solvability)
        .templates("YES", "NO")
}

fn create_any_path_problem() -> Problem {
    create_distance_problem()
        .blank("x")
        .delimiters(BoardDelimiters::LINE)
        .templates("{path}", "unsolvable")
        .accepted_paths(AcceptedPaths::UpToLength(u32::MAX))
}

const DEFAULT_QUERY_FORMAT: QueryFormat = QueryFormat {
    prefix_fields: &[Field::Items],
    query_fields: &[Field::Kind, Field::Argument],
    kind_tokens: ["1", "2"],
    max_items: 20,
    modulus: None,
};

fn create_cantor_problem(format: QueryFormat) -> Problem {
    Problem::DEFAULT.kind(ProblemKind::Cantor(format))
}

pub static JUDGES: LazyLock<Vec<Judge>> = LazyLock::new(list_judges);

fn list_judges() -> Vec<Judge> {
    vec![
        // Paths.
        Judge {
            id: "poj1077",
            title: "POJ 1077, Eight",
            languages: Languages::Cpp,
            platform: Platform::POJ,
            problem: create_any_path_problem()
                .max_case_count(1)
                .time_limit_seconds(1.0)
                .memory_limit_megabytes(64),
        },
        Judge {
            id: "hdu1043",
            title: "HDU 1043, Eight",
            languages: Languages::Cpp,
            platform: Platform::HDU_1043,
            problem: create_any_path_problem()
                .time_limit_seconds(5.0)
                .memory_limit_megabytes(32),
        },
        Judge {
            id: "zoj1217",
            title: "ZOJ 1217, Eight",
            languages: Languages::Cpp,
            platform: Platform::ZOJ,
            problem: create_any_path_problem(),
        },
        Judge {
            id: "uva652",
            title: "UVa 652, Eight",
            languages: Languages::Cpp,
            platform: Platform::UVA,
            problem: create_any_path_problem()
                .count(Count::Leading)
                .has_leading_empty_line(true)
                .separator("\n"),
        },
        Judge {
            id: "acwing179",
            title: "AcWing 179, Eight digits",
            languages: Languages::CppAndUnconfirmedRust,
            platform: Platform::UNRESTRICTED,
            problem: create_any_path_problem()
                .max_case_count(1)
                .accepted_paths(AcceptedPaths::Shortest)
                .compares_tokens(true)
                .time_limit_seconds(1.0)
                .memory_limit_megabytes(64),
        },
        Judge {
            id: "hdu3567",
            title: "HDU 3567, Eight II",
            languages: Languages::Cpp,
            platform: Platform::UNRESTRICTED,
            problem: create_distance_problem()
                .count(Count::Leading)
                .max_case_count(200)
                .goal(None)
                .required_solvability(true)
                .blank("X")
                .delimiters(BoardDelimiters::UNDELIMITED)
                .order([Down, Left, Right, Up])
                .templates("Case {case}: {moves}\n{path}", "Case {case}: -1\n")
                .time_limit_seconds(2.0)
                .memory_limit_megabytes(64),
        },
        Judge {
            id: "uva10085",
            title: "UVa 10085, The most distant state",
            languages: Languages::Cpp,
            platform: Platform::UVA,
            problem: create_distance_problem()
                .kind(ProblemKind::Farthest)
                .count(Count::Leading)
                .has_leading_empty_line(true)
                .templates("Puzzle #{case}\n{end}\n{PATH}\n", "-1"),
        },
        Judge {
            id: "uva10181",
            title: "UVa 10181, 15-Puzzle Problem",
            languages: Languages::Cpp,
            platform: Platform::UVA,
            problem: create_distance_problem()
                .fixed_size(4, 4)
                .count(Count::Leading)
                .max_distance(45)
                .templates("{PATH}", "This puzzle is not solvable.")
                .accepted_paths(AcceptedPaths::UpToLength(50)),
        },
        Judge {
            id: "lightoj1121",
            title: "LightOJ 1121, 15 Puzzle",
            languages: Languages::CppAndOldRust,
            platform: Platform::LIGHTOJ,
            problem: create_distance_problem()
                .fixed_size(4, 4)
                .count(Count::Leading)
                .max_case_count(100)
                .has_leading_empty_line(true)
                .excludes_solved(true)
                .order([Down, Left, Right, Up])
                .max_moves(35)
                .templates(
                    "Case {case}: {PATH}",
                    "Case {case}: This puzzle is not solvable.",
                ),
        },
        Judge {
            id: "princeton",
            title: "Princeton COS 226, 8puzzle",
            languages: Languages::Java,
            platform: Platform::PRINCETON,
            problem: create_distance_problem()
                .size(Size::Side)
                .max_case_count(1)
                .templates(
                    "Minimum number of moves = {moves}\n\n{boards}\n",
                    "No solution possible",
                )
                .board_style(BoardStyle::SizeAndPaddedRows)
                .compares_tokens(true)
                .accepted_paths(AcceptedPaths::Shortest),
        },
        // Distances.
        Judge {
            id: "luogu-p1379",
            title: "Luogu P1379, Eight digits",
            languages: Languages::CppAndRust,
            platform: Platform::LUOGU,
            problem: create_distance_problem()
                .max_case_count(1)
                .goal(Some(Goal::Snail))
                .required_solvability(true)
                .delimiters(BoardDelimiters::UNDELIMITED)
                .time_limit_seconds(1.0)
                .memory_limit_megabytes(125),
        },
        Judge {
            id: "acwing845",
            title: "AcWing 845, Eight digits",
            languages: Languages::CppAndUnconfirmedRust,
            platform: Platform::UNRESTRICTED,
            problem: create_distance_problem()
                .max_case_count(1)
                .blank("x")
                .delimiters(BoardDelimiters::LINE),
        },
        Judge {
            id: "lanqiao-jiugong",
            title: "Lanqiao, Rearranging the nine squares",
            languages: Languages::CppAndUnconfirmedRust,
            platform: Platform::UNRESTRICTED,
            problem: create_distance_problem()
                .max_case_count(1)
                .goal(None)
                .blank(".")
                .delimiters(BoardDelimiters::UNDELIMITED)
                .time_limit_seconds(1.0)
                .memory_limit_megabytes(64),
        },
        Judge {
            id: "alds1_13_b",
            title: "Aizu ALDS1_13_B, 8 Puzzle",
            languages: Languages::CppAndRust,
            platform: Platform::UNRESTRICTED,
            problem: create_distance_problem()
                .max_case_count(1)
                .required_solvability(true),
        },
        Judge {
            id: "alds1_13_c",
            title: "Aizu ALDS1_13_C, 15 Puzzle",
            languages: Languages::CppAndRust,
            platform: Platform::UNRESTRICTED,
            problem: create_distance_problem()
                .fixed_size(4, 4)
                .max_case_count(1)
                .required_solvability(true)
                .max_distance(45)
                .time_limit_seconds(1.0),
        },
        Judge {
            id: "aoj0121",
            title: "Aizu 0121, Seven Puzzle",
            languages: Languages::CppAndRust,
            platform: Platform::UNRESTRICTED,
            problem: create_distance_problem()
                .fixed_size(2, 4)
                .goal(Some(Goal::First))
                .max_case_count(1000)
                .required_solvability(true)
                .delimiters(BoardDelimiters::LINE)
                .time_limit_seconds(1.0)
                .memory_limit_megabytes(64),
        },
        Judge {
            id: "boj1525",
            title: "Baekjoon 1525, Puzzle",
            languages: Languages::Closed,
            platform: Platform::UNRESTRICTED,
            problem: create_distance_problem()
                .max_case_count(1)
                .time_limit_seconds(1.0)
                .memory_limit_megabytes(32),
        },
        Judge {
            id: "boj11112",
            title: "Baekjoon 11112, Eight puzzle",
            languages: Languages::Closed,
            platform: Platform::UNRESTRICTED,
            problem: create_distance_problem()
                .count(Count::Leading)
                .max_case_count(100)
                .blank("#")
                .delimiters(BoardDelimiters::UNDELIMITED_ROWS)
                .has_leading_empty_line(true)
                .templates("{moves}", "impossible")
                .time_limit_seconds(1.0)
                .memory_limit_megabytes(256),
        },
        Judge {
            id: "lightoj1139",
            title: "LightOJ 1139, 8 Puzzle",
            languages: Languages::CppAndOldRust,
            platform: Platform::LIGHTOJ,
            problem: create_distance_problem()
                .count(Count::Leading)
                .max_case_count(1000)
                .has_leading_empty_line(true)
                .templates("Case {case}: {moves}", "Case {case}: impossible")
                .time_limit_seconds(1.0)
                .memory_limit_megabytes(32),
        },
        Judge {
            id: "hihocoder1312",
            title: "hihoCoder 1312, Heuristic search",
            languages: Languages::Closed,
            platform: Platform::UNRESTRICTED,
            problem: create_distance_problem()
                .count(Count::Leading)
                .max_case_count(8)
                .templates("{moves}", "No Solution!"),
        },
        Judge {
            id: "leetcode773",
            title: "LeetCode 773, Sliding Puzzle",
            languages: Languages::CppAndRust,
            platform: Platform::LEETCODE,
            problem: create_distance_problem()
                .fixed_size(2, 3)
                .max_case_count(1)
                .delimiters(BoardDelimiters::NESTED_LISTS),
        },
        // Solvability.
        Judge {
            id: "poj2893",
            title: "POJ 2893, M x N Puzzle",
            languages: Languages::Cpp,
            platform: Platform::POJ,
            problem: create_solvability_problem()
                .size(Size::SidesUntilZeros)
                .side_range(2, 999)
                .time_limit_seconds(4.0)
                .memory_limit_megabytes(128),
        },
        Judge {
            id: "hdu6620",
            title: "HDU 6620, Just an Old Puzzle",
            languages: Languages::Cpp,
            platform: Platform::UNRESTRICTED,
            problem: create_solvability_problem()
                .fixed_size(4, 4)
                .count(Count::Leading)
                .max_case_count(100_000)
                .templates("Yes", "No")
                .time_limit_seconds(2.0)
                .memory_limit_megabytes(256),
        },
        Judge {
            id: "sgu139",
            title: "SGU 139, Help Needed!",
            languages: Languages::CppAndRust,
            platform: Platform::CODEFORCES,
            problem: create_solvability_problem()
                .fixed_size(4, 4)
                .max_case_count(1)
                .time_limit_seconds(0.25)
                .memory_limit_megabytes(4),
        },
        Judge {
            id: "cf645a",
            title: "Codeforces 645A, Amity Assessment",
            languages: Languages::CppAndRust,
            platform: Platform::CODEFORCES,
            problem: create_solvability_problem()
                .fixed_size(2, 2)
                .max_case_count(1)
                .goal(None)
                .tiles("ABC")
                .blank("X")
                .delimiters(BoardDelimiters::UNDELIMITED_ROWS)
                .time_limit_seconds(2.0)
                .memory_limit_megabytes(256),
        },
        Judge {
            id: "acwing108",
            title: "AcWing 108, Odd-sized puzzle",
            languages: Languages::CppAndUnconfirmedRust,
            platform: Platform::UNRESTRICTED,
            problem: create_solvability_problem()
                .size(Size::Side)
                .side_range(1, 499)
                .has_odd_sides(true)
                .goal(None)
                .templates("TAK", "NIE")
                .time_limit_seconds(2.0)
                .memory_limit_megabytes(64),
        },
        // Cantor ranks.
        Judge {
            id: "luogu-p5367",
            title: "Luogu P5367, Cantor expansion",
            languages: Languages::CppAndRust,
            platform: Platform::LUOGU,
            problem: create_cantor_problem(QueryFormat {
                query_fields: &[Field::Argument],
                max_items: 1_000_000,
                modulus: Some(998_244_353),
                ..DEFAULT_QUERY_FORMAT
            })
            .max_case_count(1),
        },
        Judge {
            id: "luogu-p3014",
            title: "Luogu P3014, Cow Line",
            languages: Languages::CppAndRust,
            platform: Platform::LUOGU,
            problem: create_cantor_problem(QueryFormat {
                prefix_fields: &[Field::Items, Field::Count],
                kind_tokens: ["P", "Q"],
                ..DEFAULT_QUERY_FORMAT
            })
            .max_case_count(10_000)
            .delimiters(BoardDelimiters::ROWS),
        },
        Judge {
            id: "boj1722",
            title: "Baekjoon 1722, The order of a permutation",
            languages: Languages::Closed,
            platform: Platform::UNRESTRICTED,
            problem: create_cantor_problem(DEFAULT_QUERY_FORMAT).max_case_count(1),
        },
        Judge {
            id: "cses3397",
            title: "CSES 3397, Permutation Order",
            languages: Languages::CppAndRust,
            platform: Platform::CSES,
            problem: create_cantor_problem(QueryFormat {
                prefix_fields: &[Field::Count],
                query_fields: &[Field::Kind, Field::Items, Field::Argument],
                ..DEFAULT_QUERY_FORMAT
            })
            .max_case_count(1000)
            .time_limit_seconds(1.0)
            .memory_limit_megabytes(512),
        },
    ]
}
