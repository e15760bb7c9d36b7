from contextlib import closing

from topiccrawl.frontier.sqlite.journal import Journal
from topiccrawl.records import Entry, Role


def test_only_whole_unrefunded_lines_of_this_database_count(tmp_path):
    entry = Entry("http://a.test/1", None, Role.PART, 2, 1, 0, "http://a.test/", "下一页")
    with closing(Journal(tmp_path / "a.db", "one")) as journal:
        for leased in (entry, Entry("http://a.test/2"), Entry("http://a.test/3")):
            journal.charge(leased)
        journal.refund("http://a.test/2")
        journal.charge(Entry("http://a.test/3"))
    path = tmp_path / "a.db.leases"
    path.write_bytes(path.read_bytes()[:-9])
    with closing(Journal(tmp_path / "a.db", "one")) as same, closing(Journal(tmp_path / "a.db", "two")) as other:
        assert same.charged() == [entry, Entry("http://a.test/3")]
        assert other.charged() == []
