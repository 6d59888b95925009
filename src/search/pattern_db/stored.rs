//! The largest pattern databases of the 15-puzzle and the 24-puzzle, which can be stored on disk.
//! They apply to every goal whose blank is in a corner.

use std::io::{self, ErrorKind};
use std::path::Path;

use crate::board::shape::Shape;
use crate::search::pattern_db::database::PatternDatabase;
use crate::system::Resources;
use crate::system::table_file::TableFile;

#[derive(Clone)]
pub struct StoredDatabase {
    pub side_length: usize,
    file_name: &'static str,
    /// Must be incremented on any change to the partitions, row layout, ranking or bit encoding.
    version: u64,
    pub group_size: usize,
    /// The length of each table, in words.
    table_lengths: &'static [usize],
    /// The time to load the file, measured in node expansions.
    pub load_cost: u64,
}

pub static STORED_DATABASES: [StoredDatabase; 2] = [
    StoredDatabase {
        side_length: 4,
        file_name: "fifteen.tables",
        version: 1,
        group_size: 8,
        table_lengths: &[2_192_092, 22_268_610],
        load_cost: 400_000,
    },
    StoredDatabase {
        side_length: 5,
        file_name: "twentyfour.tables",
        version: 1,
        group_size: 7,
        table_lengths: &[
            14_127, 63_743_204, 63_743_204, 3_016_800, 131_188, 3_016_800, 3_016_800, 3_016_800,
            3_016_800, 3_016_800, 3_016_800, 3_016_800, 3_016_800, 3_016_800, 131_188, 131_188,
        ],
        load_cost: 8_000_000,
    },
];

impl StoredDatabase {
    /// Returns the stored database for the normalized goal, if there is one.
    pub fn find_for_goal(shape: Shape, goal_blank: usize) -> Option<&'static StoredDatabase> {
        STORED_DATABASES
            .iter()
            .find(|stored| shape == Shape::square(stored.side_length) && goal_blank == 0)
    }

    pub fn locate_file(&self, directory: &Path) -> TableFile {
        TableFile {
            path: directory.join(self.file_name),
            version: self.version,
            table_lengths: self.table_lengths,
        }
    }

    /// Returns the command line that writes the file.
    pub fn format_build_command(&self) -> String {
        match self.side_length {
            4 => "ninegrid tables build".into(),
            side => format!("ninegrid tables build --size {side}"),
        }
    }

    /// Builds the file in `directory`, unless a valid one exists. Ignores the memory limit.
    pub fn build_file(&self, directory: &Path, resources: &Resources) -> io::Result<()> {
        self.locate_file(directory).write_unless_valid(|| {
            let mut database = PatternDatabase::without_tables(
                Shape::square(self.side_length),
                0,
                self.group_size,
            );
            database
                .build_tables(resources)
                .ok_or(ErrorKind::OutOfMemory)?;
            Ok(database.words)
        })
    }

    /// Returns whether `result`, from reading `file`, is `Ok`. Prints a warning for any error other
    /// than a missing file.
    pub fn check_read_result<T>(
        &self,
        file: &TableFile,
        result: io::Result<T>,
        resources: &Resources,
    ) -> bool {
        let Err(error) = result else { return true };
        if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
            && let Some(print) = resources.print_warning
        {
            let path = file.path.display();
            let build_command = self.format_build_command();
            let warning = format!("solving without {path}: {error}. `{build_command}` replaces it");
            print(&warning.to_string());
        }
        false
    }
}

#[test]
fn stored_table_lengths_match_the_database_layout() {
    for stored in &STORED_DATABASES {
        let database = PatternDatabase::without_tables(
            Shape::square(stored.side_length),
            0,
            stored.group_size,
        );
        let actual: Vec<_> = database.get_table_lengths().collect();
        assert_eq!(actual, stored.table_lengths);
    }
}
