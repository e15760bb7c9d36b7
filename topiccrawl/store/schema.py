"""The format of a crawl's file, as SQL that makes each format from the last. A released script never changes."""

APPLICATION_ID = 0x5443524C  # "TCRL"

FIRST_FORMAT = """
CREATE TABLE job (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO job VALUES ('index_version', '1'), ('stamp', hex(randomblob(8)));

-- Every URL met, also out of scope, so that a wider scope can revive it.
CREATE TABLE frontier (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    host TEXT NOT NULL,
    state TEXT NOT NULL,
    reason TEXT,
    role TEXT NOT NULL,
    depth INTEGER NOT NULL,
    tunnel INTEGER NOT NULL,
    redirects INTEGER NOT NULL,
    parent_url TEXT,
    anchor TEXT NOT NULL,
    revisit TEXT NOT NULL,
    evidence BLOB NOT NULL,
    priority REAL NOT NULL,
    charged INTEGER NOT NULL DEFAULT 0,  -- it has taken its place in the budget
    attempts INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX frontier_queue ON frontier (host, charged DESC, priority DESC) WHERE state = 'waiting';
CREATE INDEX frontier_active ON frontier (state) WHERE state = 'active';

-- One row for each URL whose lease has ended, in the order in which they ended.
CREATE TABLE outcomes (
    id INTEGER PRIMARY KEY,
    url_id INTEGER NOT NULL UNIQUE REFERENCES frontier,
    detail TEXT NOT NULL,
    status INTEGER,
    score REAL,
    terms TEXT,
    on_topic INTEGER NOT NULL,
    fetched_at TEXT,
    -- These outlast a revisit that fails.
    read_as TEXT,  -- the reason that it had when its page was last read
    validators TEXT,
    fingerprint INTEGER,
    checks INTEGER NOT NULL DEFAULT 0,  -- revisits
    changes INTEGER NOT NULL DEFAULT 0  -- of those, how many found another text
);
-- How topics that `rescore` has replaced judged each page, so that going back gives the same result.
CREATE TABLE verdicts (
    topic TEXT,
    url_id INTEGER REFERENCES frontier,
    fingerprint INTEGER,
    score REAL NOT NULL,
    terms TEXT NOT NULL,
    PRIMARY KEY (topic, url_id)
) WITHOUT ROWID;
-- Where each URL's newest response is in the WARC file.
CREATE TABLE archive (url TEXT PRIMARY KEY, start INTEGER NOT NULL, length INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    host TEXT NOT NULL,
    site TEXT NOT NULL,
    title TEXT NOT NULL,
    summary TEXT NOT NULL,
    score REAL NOT NULL,
    published TEXT,
    fetched_at TEXT NOT NULL,
    language TEXT,
    author TEXT,
    source TEXT,
    canonical TEXT,
    series TEXT,  -- the first page's URL, if the article is split
    section TEXT NOT NULL DEFAULT '',  -- a scorer reads it, so `rescore` needs it
    added_at TEXT NOT NULL,
    gone_at TEXT,
    kept INTEGER NOT NULL DEFAULT 1,  -- `rescore` deletes nothing
    text TEXT NOT NULL
);
CREATE INDEX documents_facets ON documents (id, kept, host, published, score, added_at);
CREATE INDEX documents_canonical ON documents (canonical) WHERE canonical IS NOT NULL;
CREATE INDEX documents_series ON documents (series) WHERE series IS NOT NULL;

-- Its rowid is the document's id.
CREATE VIRTUAL TABLE search USING fts5(title, text, tokenize = "ascii tokenchars '+#.'");

CREATE TABLE copies (url TEXT PRIMARY KEY, document_id INTEGER NOT NULL REFERENCES documents) WITHOUT ROWID;
CREATE INDEX copies_document ON copies (document_id);
CREATE TABLE parts (
    document_id INTEGER NOT NULL REFERENCES documents,
    number INTEGER NOT NULL,
    url TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL,
    PRIMARY KEY (document_id, number)
);
-- Fingerprints of some clauses of each document, to find its near-copies; and of its first and last paragraphs.
CREATE TABLE clauses (fingerprint INTEGER, document_id INTEGER, PRIMARY KEY (fingerprint, document_id)) WITHOUT ROWID;
CREATE TABLE blocks (fingerprint INTEGER, document_id INTEGER, PRIMARY KEY (fingerprint, document_id)) WITHOUT ROWID;

CREATE TABLE knowledge (name TEXT PRIMARY KEY, value REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE seen_text (fingerprint INTEGER PRIMARY KEY);
CREATE TABLE patterns (pattern TEXT PRIMARY KEY, stale INTEGER NOT NULL) WITHOUT ROWID;

CREATE VIEW pages AS
SELECT url, title, summary, text, score, published, fetched_at, language, author, source, site, added_at, gone_at
FROM documents WHERE kept;

CREATE VIEW addresses AS
SELECT documents.url AS page_url, copies.url, 'copy' AS relation FROM copies JOIN documents ON id = document_id
WHERE kept
UNION ALL
SELECT documents.url, parts.url, 'part' FROM parts JOIN documents ON id = document_id
WHERE kept AND parts.url != documents.url;

CREATE VIEW urls AS
SELECT url, state, reason, depth, parent_url, host, anchor, detail, status, score, terms, on_topic, fetched_at
FROM frontier LEFT JOIN outcomes ON url_id = frontier.id WHERE reason IS NOT 'out-of-scope';
"""

SECOND_FORMAT = r"""
-- Off-topic documents that may yet be kept. `score` is the newest, and `page` and `response` are compressed.
CREATE TABLE near_miss_pages (
    url_id INTEGER PRIMARY KEY REFERENCES frontier,
    score REAL NOT NULL,
    size INTEGER NOT NULL,
    title TEXT NOT NULL,
    page BLOB NOT NULL,
    response BLOB NOT NULL
);
CREATE INDEX near_miss_scores ON near_miss_pages (score, size);

CREATE VIEW near_misses AS
SELECT url, title, near_miss_pages.score, fetched_at
FROM near_miss_pages JOIN outcomes USING (url_id) JOIN frontier ON frontier.id = url_id WHERE read_as = 'off-topic';

ALTER TABLE outcomes ADD COLUMN rendered INTEGER NOT NULL DEFAULT 0;

DROP VIEW urls;
CREATE VIEW urls AS
SELECT url, state, reason, depth, parent_url, host, anchor, detail, status, score, terms, on_topic, fetched_at, rendered
FROM frontier LEFT JOIN outcomes ON url_id = frontier.id WHERE reason IS NOT 'out-of-scope';

-- The user's verdicts, in the order given.
CREATE TABLE marks (id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, verdict INTEGER NOT NULL);
-- The score before marks corrected it; NULL if they did not.
ALTER TABLE outcomes ADD COLUMN untaught REAL;

-- NULL if the text's paragraphs are all the Markdown that there is.
ALTER TABLE documents ADD COLUMN markdown TEXT;
ALTER TABLE parts ADD COLUMN markdown TEXT;
-- The user's own fields, as a JSON object; NULL if there are none.
ALTER TABLE documents ADD COLUMN fields TEXT;
ALTER TABLE parts ADD COLUMN fields TEXT;
-- When a revisit last found another title, text or own field.
ALTER TABLE documents ADD COLUMN changed_at TEXT;
DROP INDEX documents_facets;
CREATE INDEX documents_facets ON documents (id, kept, host, published, score, added_at, changed_at, gone_at);

DROP VIEW pages;
CREATE VIEW pages AS
SELECT url, title, summary, text, score, published, fetched_at, language, author, source, site, added_at, gone_at,
    coalesce(markdown, replace(
        replace(replace(replace(replace(text, '\', '\\'), '<', '\<'), '](', ']\('), ']:', ']\:'), char(10), char(10, 10)
    )) AS markdown, fields
FROM documents WHERE kept;
"""

THIRD_FORMAT = r"""
-- What the scorer had learned under each topic that a rescore has replaced.
CREATE TABLE profiles (topic TEXT PRIMARY KEY, profile TEXT NOT NULL);
INSERT INTO profiles SELECT substr(name, 12), value FROM job WHERE name LIKE 'profile of %';

ALTER TABLE documents ADD COLUMN tags TEXT NOT NULL DEFAULT '';
ALTER TABLE outcomes ADD COLUMN vector TEXT NOT NULL DEFAULT '';
CREATE INDEX outcomes_scores ON outcomes (coalesce(untaught, score), score) WHERE read_as IN ('kept', 'off-topic');
CREATE TABLE moved (url TEXT NOT NULL, title TEXT NOT NULL, kept INTEGER NOT NULL);  -- by the last marks
CREATE INDEX frontier_sources ON frontier (role) WHERE role IN ('index', 'search');

ALTER TABLE outcomes ADD COLUMN refresh INTEGER NOT NULL DEFAULT 0;  -- the number of the last that visited it
UPDATE outcomes SET refresh = 1 WHERE fetched_at >= (SELECT value FROM job WHERE name = 'refreshed');
ALTER TABLE documents ADD COLUMN leads_to TEXT;  -- where its URL now redirects
CREATE INDEX documents_leading ON documents (leads_to) WHERE leads_to IS NOT NULL;

-- Each step in a document's life. A digest stands for its content, and is NULL while it does not exist or is gone.
CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL REFERENCES documents,
    at TEXT NOT NULL,
    old_url TEXT NOT NULL,
    new_url TEXT NOT NULL,
    old_digest INTEGER,
    new_digest INTEGER,
    written_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    -- The version that this step replaced, if it did. `text` and `markdown` are JSON lists of ids in `lines`.
    fetched_at TEXT,
    title TEXT,
    text TEXT,
    markdown TEXT,
    fields TEXT
);
CREATE INDEX history_document ON history (document_id, at);
CREATE INDEX history_time ON history (at);
CREATE TABLE lines (id INTEGER PRIMARY KEY, fingerprint INTEGER NOT NULL UNIQUE, line TEXT NOT NULL);
INSERT INTO history (document_id, at, old_url, new_url, old_digest, new_digest)
SELECT id, added_at, url, url, NULL, 1 FROM documents
UNION ALL SELECT id, changed_at, url, url, 1, 2 FROM documents WHERE changed_at IS NOT NULL
UNION ALL SELECT id, gone_at, url, url, 2, NULL FROM documents WHERE gone_at IS NOT NULL ORDER BY 2, 5;

-- For the fingerprint of a host and a line without its numbers: how often those have risen. -1 once they fell.
CREATE TABLE counters (fingerprint INTEGER PRIMARY KEY, rises INTEGER NOT NULL);

CREATE TABLE attached (
    document_id INTEGER NOT NULL REFERENCES documents, url TEXT NOT NULL, PRIMARY KEY (document_id, url)
) WITHOUT ROWID;
CREATE INDEX attached_url ON attached (url);
CREATE VIEW attachments AS
SELECT DISTINCT page.url AS page_url, file.url FROM attached JOIN documents AS page ON page.id = attached.document_id
JOIN documents AS file ON file.id = coalesce(
    (SELECT id FROM documents WHERE url = attached.url), (SELECT document_id FROM copies WHERE url = attached.url)
) WHERE page.kept AND file.kept;

-- How many of a host's counted pages begin or end with a line. The empty line counts them all.
CREATE TABLE edges (fingerprint INTEGER PRIMARY KEY, pages INTEGER NOT NULL, boilerplate_of TEXT);
CREATE INDEX edges_boilerplate ON edges (boilerplate_of) WHERE boilerplate_of IS NOT NULL;
INSERT INTO edges SELECT fingerprint, count(*), host FROM blocks JOIN documents ON id = document_id
GROUP BY 1 HAVING count(*) >= 3;
ALTER TABLE documents ADD COLUMN whole BLOB;  -- if boilerplate is trimmed: the text and Markdown, as compressed JSON
-- Earlier formats took texts for copies that only were alike, so a refresh reads each copy anew.
UPDATE outcomes SET fingerprint = 0 WHERE read_as = 'duplicate';

ALTER TABLE documents ADD COLUMN anchors TEXT NOT NULL DEFAULT '';
-- When anything of a document's passages was last written, and when it last came or went.
CREATE TABLE touched (document_id INTEGER PRIMARY KEY, at TEXT NOT NULL, shown_at TEXT NOT NULL);
CREATE INDEX touched_time ON touched (at);
UPDATE history SET written_at = at;
INSERT INTO touched SELECT document_id, max(at), max(at) FROM history GROUP BY 1;
CREATE TRIGGER document_added AFTER INSERT ON documents BEGIN
    INSERT OR REPLACE INTO touched VALUES (new.id, strftime('%Y-%m-%dT%H:%M:%SZ'), strftime('%Y-%m-%dT%H:%M:%SZ'));
END;
CREATE TRIGGER document_changed AFTER UPDATE OF url, title, text, markdown, anchors, kept, gone_at ON documents
WHEN (old.url, old.title, old.text, old.markdown, old.anchors, old.kept, old.gone_at)
    IS NOT (new.url, new.title, new.text, new.markdown, new.anchors, new.kept, new.gone_at) BEGIN
    UPDATE touched SET at = strftime('%Y-%m-%dT%H:%M:%SZ'), shown_at = iif(
        (old.url, old.kept, old.gone_at) IS (new.url, new.kept, new.gone_at), shown_at, strftime('%Y-%m-%dT%H:%M:%SZ')
    ) WHERE document_id = new.id;
END;

CREATE VIEW earlier_versions AS
SELECT id, document_id, fetched_at, title, fields,
    (SELECT group_concat(line, char(10)) FROM
        (SELECT line FROM json_each(history.text) AS ids JOIN lines ON lines.id = ids.value ORDER BY ids.key)) AS text,
    (SELECT group_concat(line, char(10)) FROM
        (SELECT line FROM json_each(history.markdown) AS ids JOIN lines ON lines.id = ids.value ORDER BY ids.key)
    ) AS markdown
FROM history WHERE history.text IS NOT NULL;

CREATE VIEW versions AS
SELECT url, fetched_at, title, text, coalesce(markdown, replace(
    replace(replace(replace(replace(text, '\', '\\'), '<', '\<'), '](', ']\('), ']:', ']\:'), char(10), char(10, 10)
)) AS markdown FROM (
    SELECT url, old.fetched_at, old.title, old.text, old.markdown
    FROM earlier_versions AS old JOIN documents ON documents.id = document_id WHERE kept
    UNION ALL SELECT url, fetched_at, title, text, markdown FROM documents WHERE kept
);
"""
