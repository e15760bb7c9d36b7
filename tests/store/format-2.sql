-- A file that version 0.2.0 wrote. It never changes.
PRAGMA application_id = 1413698124;
PRAGMA user_version = 2;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE job (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO job VALUES('began','2026-01-01T01:00:00Z');
INSERT INTO job VALUES('depth_limit','0');
INSERT INTO job VALUES('earlier_topics','["[\"{\\\"keywords\\\": {\\\"chess\\\": 1.0}, \\\"exclude\\\": {}, \\\"inferred\\\": false, \\\"require\\\": {}, \\\"ignore\\\": []}\", \"{\\\"seed\\\": [], \\\"keywords\\\": \\\"chess\\\", \\\"exclude\\\": \\\"\\\", \\\"require\\\": \\\"\\\", \\\"examples\\\": [], \\\"threshold\\\": 0.5, \\\"scorer\\\": \\\"default\\\", \\\"strategy\\\": \\\"bfs\\\", \\\"scope\\\": \\\"site\\\", \\\"allow\\\": \\\"\\\", \\\"deny\\\": \\\"\\\", \\\"max_pages\\\": 5, \\\"max_depth\\\": null, \\\"tunnel\\\": 3, \\\"cookies_file\\\": null, \\\"query\\\": \\\"volcano\\\", \\\"search_url\\\": [\\\"http://engine.test/?api_key=K3y77secret\\\"], \\\"archive\\\": \\\"all\\\", \\\"render\\\": \\\"auto\\\", \\\"fields\\\": {\\\"head\\\": \\\"h1\\\"}, \\\"first_format\\\": 2}\"]"]');
INSERT INTO job VALUES('failed','');
INSERT INTO job VALUES('first_topic','["{\"keywords\": {\"volcano\": 1.0}, \"exclude\": {}, \"inferred\": false, \"require\": {}, \"ignore\": []}", "{\"seed\": [\"http://host1.test/\"], \"keywords\": \"volcano\", \"exclude\": \"\", \"require\": \"\", \"examples\": [], \"threshold\": 0.5, \"scorer\": \"default\", \"strategy\": \"bfs\", \"scope\": \"site\", \"allow\": \"\", \"deny\": \"\", \"max_pages\": 5, \"max_depth\": null, \"tunnel\": 3, \"cookies_file\": null, \"query\": \"volcano\", \"search_url\": [\"http://engine.test/?api_key=K3y77secret\"], \"archive\": \"all\", \"render\": \"auto\", \"fields\": {\"head\": \"h1\"}, \"first_format\": 2}"]');
INSERT INTO job VALUES('hits','[["http://host1.test/chess", "Chess"]]');
INSERT INTO job VALUES('homes','["host1.test"]');
INSERT INTO job VALUES('index_version','1');
INSERT INTO job VALUES('lessons','{"verdicts":{"http://host1.test/2":false},"unsaved":{},"shift":-0.4464,"hashes":[83890635,135388303,278855853,478127129,549478542,626967265,736122158,797896479,846302943,881317966,946459265,980847507,981727143,991719055,1055508798,1149429239,1281537017,1405647536,1544551146,1582030498,1598749446,1687661511,1782142591,1880221883,1898178854,2027579403,2032620893,2108144989,2136462203,2177779645,2267321431,2351049479,2365305370,2392931093,2502492436,2504303745,2540229507,2605051458,2660023854,2760192193,2760482539,2762267533,2827493255,2931869697,3003805753,3126397464,3165748296,3186470672,3330838344,3341603437,3421316231,3443507275,3506388942,3621474370,3728740115,3737034890,3751936700,3916178077,4027303679,4082827915,4127223593,4131699282,4178334742,4245344470],"weights":[0.0003,-0.1108,-0.7073,0.0003,0.7161,0.0003,0.0,-0.1108,-0.1108,-0.1108,0.0,0.7161,0.7132,-0.1108,0.0003,0.0,0.0,-0.1108,0.0,-0.1108,0.7161,0.0003,0.0,0.0003,-0.7159,-0.1108,0.7132,0.0003,0.0003,0.0,0.0,0.0003,-0.7103,0.0003,0.0,0.0003,0.0,0.0,0.0,0.0003,-0.1108,-0.1108,0.0003,-0.1108,-0.1108,0.0,0.0003,-0.1099,-0.1108,-0.1108,-0.1108,-0.1099,-0.1081,0.0,-0.1108,0.0,0.3343,0.0003,-0.1108,-0.7103,0.0003,-0.1081,-0.1108,0.0003]}');
INSERT INTO job VALUES('limits','');
INSERT INTO job VALUES('options','{"seed": ["http://host1.test/"], "keywords": "volcano", "exclude": "", "require": "", "examples": [], "threshold": 0.5, "scorer": "default", "strategy": "bfs", "scope": "site", "allow": "", "deny": "", "max_pages": 5, "max_depth": null, "tunnel": 3, "cookies_file": null, "query": "volcano", "search_url": ["http://engine.test/?api_key=K3y77secret"], "archive": "all", "render": "auto", "fields": {"head": "h1"}, "first_format": 2}');
INSERT INTO job VALUES('pace','{"concurrency":64,"delay":0.0}');
INSERT INTO job VALUES('profile','{"weights": {"tremor": 0.7512, "basalt": 0.7512, "summit": 0.7512, "ash": 0.7512, "slope": 0.7512, "lava": 0.7512, "outlasts": 0.7512, "vent": 0.7512, "sulphur": 0.7512, "distant": 0.7512, "caldera": 0.7512, "crater": 0.7512, "fissure": 0.7512, "uneven": 0.7512, "pumice": 0.7512, "magma": 0.7512, "volcano": 0.7512, "hides": 0.7512, "joins": 0.5034, "warm": 0.5034, "narrow": 0.5008, "plume": 0.5008, "broad": 0.4982}, "baseline": 0.0, "strength": 2.219, "confidence": 0.115, "words": {"tremor": ["tremor"], "basalt": ["basalt"], "summit": ["summit"], "ash": ["ash"], "slope": ["slope"], "lava": ["lava"], "outlasts": ["outlasts"], "vent": ["vent"], "sulphur": ["sulphur"], "distant": ["distant"], "caldera": ["caldera"], "crater": ["crater"], "fissure": ["fissure"], "uneven": ["uneven"], "pumice": ["pumice"], "magma": ["magma"], "hides": ["hides"], "joins": ["joins"], "warm": ["warm"], "narrow": ["narrow"], "plume": ["plume"], "broad": ["broad"]}, "exemplars": [{"url": "http://host1.test/2", "strength": 2.22, "size": 43, "terms": "ash basalt broad caldera covers crater distant familiar fissure heavy hides joins lava magma meets outlasts pale precedes pumice quiet replaces reveals shapes slope sudden sulphur summit tremor uneven vent volcano warm", "sketch": [13390676, 78849529, 92160659, 144880628, 177767886, 198698459, 250950088, 263489783, 275599932, 276512669, 290691260, 311344460, 319019283, 333552273, 340506830, 363655680, 480999938, 543591581, 658103157, 666698616, 687503037, 754631219, 822020245, 872479029, 880640954, 980672323, 1005203516, 1015195301, 1111876655, 1135464946, 1220407340, 1259153938]}, {"url": "http://host1.test/3", "strength": 2.219, "size": 42, "terms": "ancient ash basalt caldera covers crater distant familiar fissure hides joins lava magma narrow outlasts pale plume precedes pumice quiet replaces reveals shapes slope sudden sulphur summit tremor uneven vent volcano warm", "sketch": [22786984, 44840804, 55114385, 136916730, 201732002, 222851165, 232797652, 274416008, 283245652, 299071438, 376846874, 406447944, 410485401, 414868986, 438476450, 578389777, 614792113, 626488159, 633445492, 659710114, 734052367, 736289031, 741541792, 754929312, 757009115, 757125473, 772255996, 803030148, 804330219, 808766774, 896189250, 899608748]}, {"url": "http://host1.test/1", "strength": 2.217, "size": 44, "terms": "ancient ash basalt broad caldera covers crater distant familiar fissure heavy hides lava magma narrow northern outlasts plume precedes pumice quiet replaces reveals shapes slope sudden sulphur summit surrounds tremor uneven vent volcano", "sketch": [15378023, 38418766, 69530966, 73532672, 111199548, 115995652, 141284359, 169638455, 250950088, 276512669, 308782600, 311344460, 335687340, 335940063, 362193162, 398636398, 457734025, 462671997, 466494997, 479550322, 493834549, 508576025, 516558784, 533498602, 695004673, 779200660, 797600663, 803030148, 909928484, 980672323, 1004262512, 1060907026]}], "background": {"pages": 1, "counts": "eAHt3UESgjAMAED9/6f1xAAHZigQ0mQ9wSg22ZSUevHz8SJAgEBPgW/PtGVNgAABAgQIECBAIKOAx/OMVRETAQIECBAgQIAAgTEBz/djbq4iQOAvoIGYBgQI5BTQnXLWRVQECBCoL2AFql9jGRIgQIAAAQIECBBIJ2Ajkq4k7wVkMrxnb2QCDQW0nIZFlzIBArkFNObc9REdAQIECBAYEbC+j6i5hgABAgQIECBAgAABAgQIPChgs/4grq+uLODWqVxduREgECagmYZRG4gAAQInBXTok2A+ToAAgeQC+nryAgmPAAECBAgQIECAAIHiAnZlcxVYveaqV5FoTbsihZQGAQJJBHTVJIUQBgECwQK6XzC44dYCpt9awzEBAgQIRAscrEMHb0VHabykAuZI0sIIi8BVATf3VUHXE/Bf7uYAAQIEugl4fupWcfkS2AhoARsOJwQIECBAgAABAgQIECBAgACB/AJ+0MlfoxkjNK/Gq8Zu3M6VBAgQIECAAAECBAgQINBZwI66c/XlPruA+3f2CoqfAAECBPYC1ra9iHMCBAgQKCLQYYnrkGOR6SgNAgQIECBAgMBOwJPcDsQpAQIECBAgQIAAAQKhAnfsSe74jtCkDUaAAAECBBYBq9hC4aCNwA96mgAq"}}');
INSERT INTO job VALUES('profile of [[["chess", 1.0]], [], "learning"]','{"weights": {}, "baseline": 0.0, "strength": 0.0, "confidence": 0.0, "words": {}, "exemplars": [{"url": "http://host1.test/chess", "strength": 2.215, "size": 41, "terms": "ancient bishop board castle chess clock covers draw endgame familiar gambit heavy knight meets northern opening pale pawn precedes queen quiet rating replaces reveals rook shapes sudden surrounds tournament", "sketch": [12873236, 28157805, 31859309, 48680821, 94770683, 129733826, 166008734, 201785130, 237829257, 268988144, 320757956, 427245166, 454716130, 480105759, 485621250, 736190109, 767266227, 785476101, 792731581, 817172304, 849995254, 906344880, 1003344427, 1084141441, 1092005097, 1190753568, 1253054894, 1280673392, 1286380480, 1309166695, 1369595320, 1417599212]}], "background": {"pages": 3, "counts": "eAHt29muwiAQANCq///PxsSXNk2T0mEbjm9q2M5AGbjXbfMiQIDAmgKfNYdt1ATOBSyIcxefEiBAgAABAq0EXq0a0g4BAgQIECBAgAABAtUF3DZWJ9YAgbwCLgjyxtbICMwtIL2ZO356T4AAAQIECBCoLSBfrC2s/s4CpnjnAAzZvFkxZFh0igABAtECu7/avKNrj6rPphQlqR4CnQUs5s4B0DwBAgQIECBAgAABAgQIECBAgAABAqUCrjdL5ZQjQIAAAQIECBAoFFg8Bd39T1MhoWIECBBYXmDxvWT5+AMgQIAAAQIECBBoJSDzPkoP+/u0Y0e9J0CAAAECBEITGTmACUWAQC+B0IdZr0Es1K54LRRsQyVAgAABAgQIECCQRyDtUcad3gyTNO30mwFfHwkQIEDgSsAWdaXjOwIECBAgQIAAAQIECBAg8Bf4HaAvDtEXXyEkQCCBgDWeIIiGQIAAgYYC9o2G2JoikFbAkyRtaA2MAAECBAgQmFtAmlYeP794KLdTkgABAgQIEAgXmCGtm6GP4YFRIQECOQQ8wKLj6EQdLao+Au0ErN921loiQIAAAQIECBAgQGByAVdKtQPoiFpbWP0ECBAgQIAAgVoCcuVasuolQIAAgQcCtqcHeIoSOAi4uDuAeDueQMRD30QfL656dF8gYi3cb1UJAgT6C1j9/WOgB60Fvk9MAII="}}');
INSERT INTO job VALUES('profile of [[["volcano", 1.0]], [], "learning"]','{"weights": {"tremor": 0.7512, "basalt": 0.7512, "summit": 0.7512, "ash": 0.7512, "slope": 0.7512, "lava": 0.7512, "outlasts": 0.7512, "vent": 0.7512, "sulphur": 0.7512, "distant": 0.7512, "caldera": 0.7512, "crater": 0.7512, "fissure": 0.7512, "uneven": 0.7512, "pumice": 0.7512, "magma": 0.7512, "volcano": 0.7512, "hides": 0.7512, "joins": 0.5034, "warm": 0.5034, "narrow": 0.5008, "plume": 0.5008, "broad": 0.4982}, "baseline": 0.0, "strength": 2.219, "confidence": 0.115, "words": {"tremor": ["tremor"], "basalt": ["basalt"], "summit": ["summit"], "ash": ["ash"], "slope": ["slope"], "lava": ["lava"], "outlasts": ["outlasts"], "vent": ["vent"], "sulphur": ["sulphur"], "distant": ["distant"], "caldera": ["caldera"], "crater": ["crater"], "fissure": ["fissure"], "uneven": ["uneven"], "pumice": ["pumice"], "magma": ["magma"], "hides": ["hides"], "joins": ["joins"], "warm": ["warm"], "narrow": ["narrow"], "plume": ["plume"], "broad": ["broad"]}, "exemplars": [{"url": "http://host1.test/2", "strength": 2.22, "size": 43, "terms": "ash basalt broad caldera covers crater distant familiar fissure heavy hides joins lava magma meets outlasts pale precedes pumice quiet replaces reveals shapes slope sudden sulphur summit tremor uneven vent volcano warm", "sketch": [13390676, 78849529, 92160659, 144880628, 177767886, 198698459, 250950088, 263489783, 275599932, 276512669, 290691260, 311344460, 319019283, 333552273, 340506830, 363655680, 480999938, 543591581, 658103157, 666698616, 687503037, 754631219, 822020245, 872479029, 880640954, 980672323, 1005203516, 1015195301, 1111876655, 1135464946, 1220407340, 1259153938]}, {"url": "http://host1.test/3", "strength": 2.219, "size": 42, "terms": "ancient ash basalt caldera covers crater distant familiar fissure hides joins lava magma narrow outlasts pale plume precedes pumice quiet replaces reveals shapes slope sudden sulphur summit tremor uneven vent volcano warm", "sketch": [22786984, 44840804, 55114385, 136916730, 201732002, 222851165, 232797652, 274416008, 283245652, 299071438, 376846874, 406447944, 410485401, 414868986, 438476450, 578389777, 614792113, 626488159, 633445492, 659710114, 734052367, 736289031, 741541792, 754929312, 757009115, 757125473, 772255996, 803030148, 804330219, 808766774, 896189250, 899608748]}, {"url": "http://host1.test/1", "strength": 2.217, "size": 44, "terms": "ancient ash basalt broad caldera covers crater distant familiar fissure heavy hides lava magma narrow northern outlasts plume precedes pumice quiet replaces reveals shapes slope sudden sulphur summit surrounds tremor uneven vent volcano", "sketch": [15378023, 38418766, 69530966, 73532672, 111199548, 115995652, 141284359, 169638455, 250950088, 276512669, 308782600, 311344460, 335687340, 335940063, 362193162, 398636398, 457734025, 462671997, 466494997, 479550322, 493834549, 508576025, 516558784, 533498602, 695004673, 779200660, 797600663, 803030148, 909928484, 980672323, 1004262512, 1060907026]}], "background": {"pages": 1, "counts": "eAHt3UESgjAMAED9/6f1xAAHZigQ0mQ9wSg22ZSUevHz8SJAgEBPgW/PtGVNgAABAgQIECBAIKOAx/OMVRETAQIECBAgQIAAgTEBz/djbq4iQOAvoIGYBgQI5BTQnXLWRVQECBCoL2AFql9jGRIgQIAAAQIECBBIJ2Ajkq4k7wVkMrxnb2QCDQW0nIZFlzIBArkFNObc9REdAQIECBAYEbC+j6i5hgABAgQIECBAgAABAgQIPChgs/4grq+uLODWqVxduREgECagmYZRG4gAAQInBXTok2A+ToAAgeQC+nryAgmPAAECBAgQIECAAIHiAnZlcxVYveaqV5FoTbsihZQGAQJJBHTVJIUQBgECwQK6XzC44dYCpt9awzEBAgQIRAscrEMHb0VHabykAuZI0sIIi8BVATf3VUHXE/Bf7uYAAQIEugl4fupWcfkS2AhoARsOJwQIECBAgAABAgQIECBAgACB/AJ+0MlfoxkjNK/Gq8Zu3M6VBAgQIECAAAECBAgQINBZwI66c/XlPruA+3f2CoqfAAECBPYC1ra9iHMCBAgQKCLQYYnrkGOR6SgNAgQIECBAgMBOwJPcDsQpAQIECBAgQIAAAQKhAnfsSe74jtCkDUaAAAECBBYBq9hC4aCNwA96mgAq"}}');
INSERT INTO job VALUES('progress','{"waiting_for": "", "seconds_left": null}');
INSERT INTO job VALUES('question','["volcano", ["http://engine.test/?api_key=K3y77secret"]]');
INSERT INTO job VALUES('round','');
INSERT INTO job VALUES('seed_hosts','["host1.test"]');
INSERT INTO job VALUES('stamp','09050B1789FD948E');
INSERT INTO job VALUES('stopped','the budget of 5 pages is spent, with 2 URLs waiting; to go on, run it again with a higher max_pages, such as max_pages=10');
INSERT INTO job VALUES('topic','{"keywords": {"volcano": 1.0}, "exclude": {}, "inferred": false, "require": {}, "ignore": []}');
INSERT INTO job VALUES('trapped','');
INSERT INTO job VALUES('warnings','[]');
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
INSERT INTO frontier VALUES(1,'http://host1.test/','host1.test','done','list','seed',0,0,0,NULL,'','',X'',2000000.0,1,0);
INSERT INTO frontier VALUES(2,'http://host1.test/chess','host1.test','done','off-topic','hit',0,0,0,NULL,'Chess','',X'003c00000000000000000000000000000080662e000000000000000000000000000000001ad400000000000000000000000000000000000000000000000000000000000047b59ea4b1e474d0a300f040bc530e8f',1500000.0,1,0);
INSERT INTO frontier VALUES(3,'http://host1.test/1','host1.test','done','kept','link',1,0,0,'http://host1.test/','More','',X'003c00000000000000000000000000000080662e000000000000000000000000000000001ad400000000000000000000000000000000000000000000000000000000000047b59ea4b1e474d006ce9104ba052b78',-1.0,1,0);
INSERT INTO frontier VALUES(4,'http://host1.test/2','host1.test','done','off-topic','link',1,0,0,'http://host1.test/','More','',X'003c00000000000000000000000000000080662e000000000000000000000000000000001ad400000000000000000000000000000000000000000000000000000000000047b59ea4b1e474d006ce9104ba052b78',-1.0,1,0);
INSERT INTO frontier VALUES(5,'http://host1.test/3','host1.test','done','kept','link',1,0,0,'http://host1.test/','More','',X'003c00000000000000000000000000000080662e000000000000000000000000000000001ad400000000000000000000000000000000000000000000000000000000000047b59ea4b1e474d006ce9104ba052b78',-1.0,1,0);
INSERT INTO frontier VALUES(6,'http://host1.test/later','host1.test','waiting',NULL,'link',1,0,0,'http://host1.test/','More','',X'003c00000000000000000000000000000080662e000000000000000000000000000000001ad400000000000000000000000000000000000000000000000000000000000040b59ea4b1e474d0a300f040bc530e8f',-1.0,0,0);
INSERT INTO frontier VALUES(7,'http://host1.test/4','host1.test','waiting',NULL,'link',2,0,0,'http://host1.test/3','More','',X'003ca63a0000000000000000000000000080662e4b3b00000000000000000000000000001ad4000000000000000000000000000000000000000000000000000000000000143d10dbb1e474d006ce9104ba052b78',-2.0,0,0);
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
, rendered INTEGER NOT NULL DEFAULT 0, untaught REAL);
INSERT INTO outcomes VALUES(1,1,'',200,0.0,'{}',0,'2026-01-01T01:00:00Z','list','{}',NULL,0,0,0,NULL);
INSERT INTO outcomes VALUES(2,2,'',200,0.0,'{}',0,'2026-01-01T01:00:00Z','off-topic','{}',2175426531203490223,0,0,0,NULL);
INSERT INTO outcomes VALUES(3,3,'',200,0.77576296184339421646,'{"volcano": 6}',1,'2026-01-01T01:00:00Z','kept','{}',8635475499629133826,0,0,0,0.8309840732892899151);
INSERT INTO outcomes VALUES(4,4,'',200,0.60179820652225635146,'{"volcano": 6}',0,'2026-01-01T01:00:00Z','off-topic','{}',7106461899621374053,0,0,0,0.83134472783594604017);
INSERT INTO outcomes VALUES(5,5,'',200,0.70250322247122642949,'{"volcano": 6}',1,'2026-01-01T01:00:00Z','kept','{}',3994780100460023435,0,0,0,0.83113839573716274955);
CREATE TABLE verdicts (
    topic TEXT,
    url_id INTEGER REFERENCES frontier,
    fingerprint INTEGER,
    score REAL NOT NULL,
    terms TEXT NOT NULL,
    PRIMARY KEY (topic, url_id)
) WITHOUT ROWID;
INSERT INTO verdicts VALUES('[[["chess", 1.0]], [], "learning"]',1,NULL,0.0,'{}');
INSERT INTO verdicts VALUES('[[["chess", 1.0]], [], "learning"]',2,2175426531203490223,0.83062540184544797483,'{"chess": 7}');
INSERT INTO verdicts VALUES('[[["chess", 1.0]], [], "learning"]',3,8635475499629133826,0.0,'{}');
INSERT INTO verdicts VALUES('[[["chess", 1.0]], [], "learning"]',4,7106461899621374053,0.0,'{}');
INSERT INTO verdicts VALUES('[[["chess", 1.0]], [], "learning"]',5,3994780100460023435,0.0,'{}');
INSERT INTO verdicts VALUES('[[["volcano", 1.0]], [], "learning"]',1,NULL,0.0,'{}');
INSERT INTO verdicts VALUES('[[["volcano", 1.0]], [], "learning"]',2,2175426531203490223,0.0,'{}');
INSERT INTO verdicts VALUES('[[["volcano", 1.0]], [], "learning"]',3,8635475499629133826,0.8309840732892899151,'{"volcano": 6}');
INSERT INTO verdicts VALUES('[[["volcano", 1.0]], [], "learning"]',4,7106461899621374053,0.83134472783594604017,'{"volcano": 6}');
INSERT INTO verdicts VALUES('[[["volcano", 1.0]], [], "learning"]',5,3994780100460023435,0.83113839573716274955,'{"volcano": 6}');
CREATE TABLE archive (url TEXT PRIMARY KEY, start INTEGER NOT NULL, length INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO archive VALUES('http://host1.test/',278,465);
INSERT INTO archive VALUES('http://host1.test/1',1485,756);
INSERT INTO archive VALUES('http://host1.test/2',2241,749);
INSERT INTO archive VALUES('http://host1.test/3',2990,755);
INSERT INTO archive VALUES('http://host1.test/chess',743,742);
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
, markdown TEXT, fields TEXT, changed_at TEXT);
INSERT INTO documents VALUES(1,'http://host1.test/1','host1.test','host1.test','Notes on the volcano, number 1','The narrow magma of the volcano reveals a sudden ash, and vent covers ash in the end. The familiar pumice of the volcano replaces a heavy basalt, and slope follows pumice in the end. The familiar ash of the volcano surrounds a second summit, and tremor shapes lava in the end.',0.77576296184339421646,NULL,'2026-01-01T01:00:00Z','en',NULL,NULL,NULL,NULL,'','2026-01-01T01:00:00Z',NULL,1,replace('The narrow magma of the volcano reveals a sudden ash, and vent covers ash in the end. The quiet lava of the crater surrounds a early caldera, and slope shapes summit in the end. The familiar pumice of the volcano replaces a heavy basalt, and slope follows pumice in the end.\nThe distant crater of the fissure hides a familiar plume, and slope precedes sulphur in the end. The familiar ash of the volcano surrounds a second summit, and tremor shapes lava in the end. The ancient fissure of the ash hides a quiet vent, and crater shapes magma in the end.\nThe uneven vent of the volcano hides a broad crater, and tremor outlasts caldera in the end. The heavy fissure of the caldera reveals a early tremor, and fissure reveals ash in the end. The northern caldera of the volcano hides a early pumice, and vent surrounds slope in the end.','\n',char(10)),NULL,NULL,NULL);
INSERT INTO documents VALUES(2,'http://host1.test/2','host1.test','host1.test','Notes on the volcano, number 2','The heavy sulphur of the volcano outlasts a distant sulphur, and vent joins crater in the end. The distant fissure of the volcano follows a quiet fissure, and pumice joins lava in the end. The familiar pumice of the volcano changes a pale basalt, and caldera changes basalt in the end.',0.60179820652225635146,NULL,'2026-01-01T01:00:00Z','en',NULL,NULL,NULL,NULL,'','2026-01-01T01:00:00Z',NULL,0,replace('The heavy sulphur of the volcano outlasts a distant sulphur, and vent joins crater in the end. The sudden ash of the slope shapes a second sulphur, and pumice hides summit in the end. The distant fissure of the volcano follows a quiet fissure, and pumice joins lava in the end.\nThe pale summit of the caldera meets a warm lava, and ash replaces sulphur in the end. The familiar pumice of the volcano changes a pale basalt, and caldera changes basalt in the end. The uneven fissure of the pumice precedes a sudden slope, and ash covers slope in the end.\nThe broad magma of the volcano replaces a heavy crater, and slope joins tremor in the end. The sudden vent of the basalt shapes a broad caldera, and tremor replaces tremor in the end. The pale slope of the volcano precedes a broad vent, and slope reveals tremor in the end.','\n',char(10)),NULL,NULL,NULL);
INSERT INTO documents VALUES(3,'http://host1.test/3','host1.test','host1.test','Notes on the volcano, number 3','The narrow tremor of the volcano shapes a narrow sulphur, and plume changes crater in the end. The ancient plume of the volcano covers a sudden crater, and ash changes plume in the end. The quiet magma of the volcano outlasts a sudden magma, and crater joins crater in the end.',0.70250322247122642949,NULL,'2026-01-01T01:00:00Z','en',NULL,NULL,NULL,NULL,'','2026-01-01T01:00:00Z',NULL,1,replace('The narrow tremor of the volcano shapes a narrow sulphur, and plume changes crater in the end. The pale tremor of the tremor precedes a sudden pumice, and summit replaces basalt in the end. The ancient plume of the volcano covers a sudden crater, and ash changes plume in the end.\nThe uneven pumice of the vent precedes a familiar fissure, and summit covers magma in the end. The quiet magma of the volcano outlasts a sudden magma, and crater joins crater in the end. The pale lava of the pumice covers a warm lava, and tremor precedes plume in the end.\nThe distant tremor of the volcano reveals a ancient sulphur, and magma follows pumice in the end. The uneven summit of the pumice hides a ancient basalt, and vent joins pumice in the end. The quiet ash of the volcano shapes a uneven slope, and ash outlasts caldera in the end.','\n',char(10)),NULL,NULL,NULL);
INSERT INTO documents VALUES(4,'http://host1.test/chess','host1.test','host1.test','Notes on the chess, number chess','The early knight of the chess precedes a quiet bishop, and board surrounds bishop in the end. The quiet endgame of the chess surrounds a sudden rook, and endgame replaces queen in the end. The heavy gambit of the chess changes a ancient rating, and opening reveals bishop in the end.',0.0,NULL,'2026-01-01T01:00:00Z','en',NULL,NULL,NULL,NULL,'','2026-01-01T01:00:00Z',NULL,0,replace('The early knight of the chess precedes a quiet bishop, and board surrounds bishop in the end. The pale tournament of the gambit precedes a ancient rook, and opening covers rook in the end. The quiet endgame of the chess surrounds a sudden rook, and endgame replaces queen in the end.\nThe second gambit of the rating precedes a quiet castle, and rating changes rook in the end. The heavy gambit of the chess changes a ancient rating, and opening reveals bishop in the end. The heavy endgame of the bishop reveals a northern draw, and queen shapes pawn in the end.\nThe ancient board of the chess precedes a sudden endgame, and castle follows tournament in the end. The heavy clock of the castle meets a pale knight, and board covers board in the end. The familiar knight of the chess changes a quiet board, and knight reveals pawn in the end.','\n',char(10)),NULL,'{"head": "Notes on the chess, number chess"}',NULL);
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','search','search',0,'CREATE VIRTUAL TABLE search USING fts5(title, text, tokenize = "ascii tokenchars ''+#.''")');
CREATE TABLE IF NOT EXISTS 'search_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO search_data VALUES(1,X'020e8256');
INSERT INTO search_data VALUES(10,X'000000000107070007010101020101030101040101050101060101070101');
INSERT INTO search_data VALUES(137438953473,X'000002990230310102080101610116010109151515151515151502066e6369656e740106010162030164011601010d151515151515151502027368010e01010b074218310106626173616c7401060101310204726f6164010601017c010763616c64657261010c01011e660c1202046f766572010601010f02057261746572010c01011a253212010764697374616e74010601013c01056561726c69010a01011d741502026e6401160101131515151515151515010866616d696c696172010a0101291c0e02056973737572010c01014025280c02056f6c6c6f7701060101350105686561766901080101305a0203696465010c0101412815280102696e0116010111151515151515151501046c61766101080101174701056d61676d6101080101046d01066e6172726f77010601010302076f72746865726e01080101811b030274650102020205756d62657201020701026f660116010105151515151515151502016e010203020675746c6173740108010181010105706c756d6501060101440205726563656401060101480204756d6963010a01012a0e6f0105717569657401080101165501067265706c6163010601012e03047665616c010c01010881070901067365636f6e640106010156020468617065010a0101223b1502046c6f7065010c0101211515630205756464656e010601010a03056c70687572010601014903046d6d6974010801012336030672726f756e64010a01011b3b550103746865013c04010102060e05060e05060e05060e05060e05060e05060e05060e05060e020572656d6f72010a01015a28120106756e6576656e0106010175010476656e74010c01010e5e0e3202066f6c63616e6f011005010107282828280102c2a6012a0601010c0a0d0a0d0a0d0a0d0a0d0a0d0a0d0a0d0a0406100d100d0d0b110b0f0e0e11110f0c0d0d110c0d0d0f070a11060e0c0c0d0d0d0e0d0d0e0c0c0c0f250e0d0e12');
INSERT INTO search_data VALUES(274877906945,X'000002860230320202080101610216010109151515151515151502026e64021601010d151515151515151502027368020a01011732280106626173616c74020a01015707320204726f6164020a0101751c15010763616c64657261020a0101401c38020468616e6702080101540902046f766572020601016e0205726174657202080101106f010764697374616e74020801010a210103656e6402160101131515151515151515010866616d696c696172020601014f02056973737572020a01012a093402056f6c6c6f77020601012e0105686561766902080101037b020369646502060101220102696e0216010111151515151515151501046a6f696e020a01010f284e01046c61766102080101361001056d61676d6102060101760203656574020601014101046e6f74650202020205756d62657202020701026f660216010105151515151515151502016e020203020675746c6173740206010108010470616c65020a01013c1c470205726563656402080101673b0204756d6963020c010121151e1801057175696574020601013001067265706c6163020a010148341c03047665616c02080101812701067365636f6e64020601011d020468617065020801011b7402046c6f7065021001011a5207131e0c0205756464656e020a010116552103056c70687572020c01010409152d03046d6d697402080101231c0103746865023c04010102060e05060e05060e05060e05060e05060e05060e05060e05060e020572656d6f72020e010181021304150106756e6576656e0206010162010476656e74020a01010e7d1c02066f6c63616e6f0210050101072828282801047761726d02060101430102c2a6022a0601010c0a0d0a0d0a0d0a0d0a0d0a0d0a0d0a0d0a040610110b0f0d100c0b0d0f120f0e0c0d0a110d0c0c0a090a11060d0d0d0e0c0f0c0d0c100e0f0c25100d0d120b');
INSERT INTO search_data VALUES(412316860417,X'000002810230330302080101610316010109151515151515151502066e6369656e74030a0101295515030164031601010d151515151515151502027368030a0101346a0c0106626173616c7403080101236f010763616c64657261030801018128020468616e67030801010f2802046f766572030a01012e1c2102057261746572030c010110232b04010764697374616e7403060101750103656e6403160101131515151515151515010866616d696c696172030601014302056973737572030601014402056f6c6c6f7703080101810101046869646503080101810d0102696e0316010111151515151515151501046a6f696e030801015b3b01046c61766103080101630901056d61676d61030c01014909092b01066e6172726f7703080101030902036f74650302020205756d62657203020701026f660316010105151515151515151502016e030203020675746c617374030801015455010470616c6503080101164e02046c756d65030c01010e1e0e3b02057265636564030a01011b282f0204756d6963031001011e212b1e0c0b01057175696574030801014f4e01067265706c6163030601012203047665616c030601017a01057368617065030a010108811a02046c6f70650308010181230205756464656e030a01011d152803056c70687572030801010b7403046d6d6974030a01012128440103746865033c04010102060e05060e05060e05060e05060e05060e05060e05060e05060e020572656d6f72030e0101041505550b0106756e6576656e030a01013c4e1c010476656e7403080101405502066f6c63616e6f0310050101072828282801047761726d03060101690102c2a6032a0601010c0a0d0a0d0a0d0a0d0a0d0a0d0a0d0a0d0a0406100f100b0e0f0c0d0f0e120f0c0d0c110c0c0f0e080a11060e0c0e0e100d0d0b0e0c0e0d0d25100f0c120b');
INSERT INTO search_data VALUES(549755813889,X'0000026a0230610416010109151515151515151502066e6369656e74040a01011d3b21030164041601010d15151515151515150106626973686f70040c01010b074e0c02046f617264040e01010e6a1f04100105636173746c040a0101443e0e020468616e67040a0101480e4e0303657373041205050101072828282802046c6f636b04080101810902046f766572040801012274010464726177040601016a01056561726c69040601010302026e6404160101131515151515151515040367616d040c01012a0c311c010866616d696c69617204080101811b02056f6c6c6f77040801018101010667616d626974040a01011a251501056865617669040a01014f15280102696e0416010111151515151515151501066b6e69676874040e010104810e0e0c01046d65657404080101810d01086e6f72746865726e0406010169030274650402020205756d62657204020701026f660416010105151515151515151502016e040203020370656e04080101213b010470616c6504080101167b0302776e040801016f3b02057265636564040c01010815283b0105717565656e0408010136390303696574040c01010a211c61010472617465040a0101400912020565706c6163040601013503047665616c040a01015b0e4202036f6f6b040c01011e07101a01067365636f6e64040601013c020468617065040601016e0205756464656e04080101304e030672726f756e64040801010f210103746865043c04010102060e05060e05060e05060e05060e05060e05060e05060e05060e02096f75726e616d656e7404080101176d0102c2a6042a0601010c0a0d0a0d0a0d0a0d0a0d0a0d0a0d0a0d0a04100f10100f0e0d100c0c0b0c110d100d0f0e11110c0f070a11060b0c0a0f0d0d0d0c0d0d0d0b0d0e2511');
INSERT INTO search_data VALUES(687194767361,X'0000026602303101010101320201010133030101016101010101010102066e6369656e7401010201030164010101010101020273680101010101010106626173616c740101010101010204726f616401010101010763616c64657261010101010101020468616e670201010102046f76657201010101010102057261746572010101010101010764697374616e7401010101010101056561726c69010102026e64010101010101010866616d696c6961720101010101010205697373757201010101010102056f6c6c6f77010101010101010568656176690101010102036964650101010101010102696e01010101010101046a6f696e0201010101046c61766101010101010101056d61676d610101010101010203656574020101066e6172726f770101020102076f72746865726e0101030274650101010101010205756d62657201010101010101026f6601010101010102016e010101010101020675746c617374010101010101010470616c650201010102046c756d6501010201020572656365640101010101010204756d69630101010101010105717569657401010101010101067265706c616301010101010103047665616c01010101010101067365636f6e640101010102046861706501010101010102046c6f70650101010101010205756464656e01010101010103056c7068757201010101010103046d6d6974010101010101030672726f756e6401010103746865010101010101020572656d6f720101010101010106756e6576656e010101010101010476656e7401010101010102066f6c63616e6f01010101010101047761726d020101010102c2a601010101010104050505090c090a0e0a0f0a0c0d0f090a100d0d0b0b0a0a0c0d070c0b0a0d0a090e0a0a0d0c0d0e0c0c0c0c0d0d0c0a0b0d0e0c0e0a');
INSERT INTO search_data VALUES(824633720833,X'00000632023031010208010132020208010133030208010161011601010915151515151515150116010109151515151515151501160101091515151515151515010102066e6369656e740106010162020a01012955150101030164011601010d1515151515151515011601010d1515151515151515011601010d1515151515151515010102027368010e01010b07421831010a0101173228010a0101346a0c0106626173616c740106010131010a010157073201080101236f02056973686f70040102046f61726404010204726f6164010601017c010a0101751c15010763616c64657261010c01011e660c12010a0101401c38010801018128030373746c0401020468616e67020801015409010801010f2801010303657373040102046c6f636b040102046f766572010601010f010601016e010a01012e1c21010102057261746572010c01011a25321201080101106f010c010110232b04010764697374616e74010601013c010801010a2101060101750203726177040101056561726c69010a01011d7415030102026e640116010113151515151515151501160101131515151515151515011601011315151515151515150101040367616d0401010866616d696c696172010a0101291c0e010601014f0106010143010102056973737572010c01014025280c010a01012a0934010601014402056f6c6c6f770106010135010601012e0108010181010101010667616d62697404010105686561766901080101305a01080101037b02010203696465010c010141281528010601012201080101810d0102696e011601011115151515151515150116010111151515151515151501160101111515151515151515010101046a6f696e020a01010f284e010801015b3b01066b6e69676874040101046c61766101080101174701080101361001080101630901056d61676d6101080101046d0106010176010c01014909092b02036565740206010141020101066e6172726f77010601010302080101030902076f72746865726e01080101811b03010302746501020201020201020201010205756d626572010207010207010207010101026f66011601010515151515151515150116010105151515151515151501160101051515151515151515010102016e0102030102030102030101020370656e0401020675746c6173740108010181010106010108010801015455010470616c65020a01013c1c4701080101164e01010302776e040102046c756d650106010144020c01010e1e0e3b02057265636564010601014801080101673b010a01011b282f01010204756d6963010a01012a0e6f010c010121151e18011001011e212b1e0c0b0105717565656e040103036965740108010116550106010130010801014f4e01010104726174650401020565706c6163010601012e010a010148341c0106010122010103047665616c010c010108810709010801018127010601017a010102036f6f6b040101067365636f6e640106010156010601011d0201020468617065010a0101223b15010801011b74010a010108811a010102046c6f7065010c010121151563011001011a5207131e0c0108010181230205756464656e010601010a010a0101165521010a01011d1528010103056c706875720106010149010c01010409152d010801010b7403046d6d697401080101233601080101231c010a0101212844030672726f756e64010a01011b3b5503010103746865013c04010102060e05060e05060e05060e05060e05060e05060e05060e05060e013c04010102060e05060e05060e05060e05060e05060e05060e05060e05060e013c04010102060e05060e05060e05060e05060e05060e05060e05060e05060e010102096f75726e616d656e740401020572656d6f72010a01015a2812010e01018102130415010e0101041505550b0106756e6576656e01060101750106010162010a01013c4e1c010476656e74010c01010e5e0e32010a01010e7d1c01080101405502066f6c63616e6f01100501010728282828011005010107282828280110050101072828282801047761726d020601014301060101690102c2a6012a0601010c0a0d0a0d0a0d0a0d0a0d0a0d0a0d0a0d0a012a0601010c0a0d0a0d0a0d0a0d0a0d0a0d0a0d0a0d0a012a0601010c0a0d0a0d0a0d0a0d0a0d0a0d0a0d0a0d0a0101040606062c162c1b1a0908121e07140708191d1907102d071d1b190a15182d130a181a0c13110f122d0e07191506131b1f0918081a1b07141c1e1c1a1911670d20191b2610');
INSERT INTO search_data VALUES(962072674305,X'0000017e0230320201010161020102026e6402010202736802010106626173616c7402010204726f61640201010763616c646572610201020468616e67020102046f7665720201020572617465720201010764697374616e7402010103656e640201010866616d696c696172020102056973737572020102056f6c6c6f770201010568656176690201020369646502010102696e020101046a6f696e020101046c617661020101056d61676d6102010203656574020101046e6f746502010205756d626572020101026f66020102016e0201020675746c6173740201010470616c6502010205726563656402010204756d6963020101057175696574020101067265706c6163020103047665616c020101067365636f6e640201020468617065020102046c6f706502010205756464656e020103056c70687572020103046d6d6974020101037468650201020572656d6f7202010106756e6576656e0201010476656e74020102066f6c63616e6f020101047761726d02010102c2a6020104050506060a080b0808090b070c090909070608080907080906050a080908090a080a080809090807090a080a08');
CREATE TABLE IF NOT EXISTS 'search_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO search_idx VALUES(1,X'',2);
INSERT INTO search_idx VALUES(2,X'',2);
INSERT INTO search_idx VALUES(3,X'',2);
INSERT INTO search_idx VALUES(4,X'',2);
INSERT INTO search_idx VALUES(5,X'',2);
INSERT INTO search_idx VALUES(6,X'',2);
INSERT INTO search_idx VALUES(7,X'',2);
CREATE TABLE IF NOT EXISTS 'search_content'(id INTEGER PRIMARY KEY, c0, c1);
INSERT INTO search_content VALUES(1,'note on the volcano ¦ number 1','the narrow magma of the volcano reveal a sudden ash ¦ and vent cover ash in the end ¦ the quiet lava of the crater surround a earli caldera ¦ and slope shape summit in the end ¦ the familiar pumic of the volcano replac a heavi basalt ¦ and slope follow pumic in the end ¦ the distant crater of the fissur hide a familiar plume ¦ and slope preced sulphur in the end ¦ the familiar ash of the volcano surround a second summit ¦ and tremor shape lava in the end ¦ the ancient fissur of the ash hide a quiet vent ¦ and crater shape magma in the end ¦ the uneven vent of the volcano hide a broad crater ¦ and tremor outlast caldera in the end ¦ the heavi fissur of the caldera reveal a earli tremor ¦ and fissur reveal ash in the end ¦ the northern caldera of the volcano hide a earli pumic ¦ and vent surround slope in the end ¦');
INSERT INTO search_content VALUES(3,'note on the volcano ¦ number 3','the narrow tremor of the volcano shape a narrow sulphur ¦ and plume chang crater in the end ¦ the pale tremor of the tremor preced a sudden pumic ¦ and summit replac basalt in the end ¦ the ancient plume of the volcano cover a sudden crater ¦ and ash chang plume in the end ¦ the uneven pumic of the vent preced a familiar fissur ¦ and summit cover magma in the end ¦ the quiet magma of the volcano outlast a sudden magma ¦ and crater join crater in the end ¦ the pale lava of the pumic cover a warm lava ¦ and tremor preced plume in the end ¦ the distant tremor of the volcano reveal a ancient sulphur ¦ and magma follow pumic in the end ¦ the uneven summit of the pumic hide a ancient basalt ¦ and vent join pumic in the end ¦ the quiet ash of the volcano shape a uneven slope ¦ and ash outlast caldera in the end ¦');
CREATE TABLE IF NOT EXISTS 'search_docsize'(id INTEGER PRIMARY KEY, sz BLOB);
INSERT INTO search_docsize VALUES(1,X'07812b');
INSERT INTO search_docsize VALUES(3,X'07812b');
CREATE TABLE IF NOT EXISTS 'search_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO search_config VALUES('version',4);
CREATE TABLE copies (url TEXT PRIMARY KEY, document_id INTEGER NOT NULL REFERENCES documents) WITHOUT ROWID;
CREATE TABLE parts (
    document_id INTEGER NOT NULL REFERENCES documents,
    number INTEGER NOT NULL,
    url TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL, markdown TEXT, fields TEXT,
    PRIMARY KEY (document_id, number)
);
CREATE TABLE clauses (fingerprint INTEGER, document_id INTEGER, PRIMARY KEY (fingerprint, document_id)) WITHOUT ROWID;
INSERT INTO clauses VALUES(-8987339722268572788,4);
INSERT INTO clauses VALUES(-8786909895491022249,4);
INSERT INTO clauses VALUES(-8765372863597964848,2);
INSERT INTO clauses VALUES(-8674718704901870280,4);
INSERT INTO clauses VALUES(-8495578214890614034,3);
INSERT INTO clauses VALUES(-8464458979833892842,2);
INSERT INTO clauses VALUES(-8306673595805309610,1);
INSERT INTO clauses VALUES(-8255224695851304264,4);
INSERT INTO clauses VALUES(-7286435442705670227,2);
INSERT INTO clauses VALUES(-6595299241105108273,2);
INSERT INTO clauses VALUES(-6473996717023075166,3);
INSERT INTO clauses VALUES(-6181336216299765911,4);
INSERT INTO clauses VALUES(-5946779485887821003,2);
INSERT INTO clauses VALUES(-5672661758814618178,2);
INSERT INTO clauses VALUES(-5381094339988624673,2);
INSERT INTO clauses VALUES(-5068923247392377308,3);
INSERT INTO clauses VALUES(-5063371845286167188,1);
INSERT INTO clauses VALUES(-4953903206154901367,4);
INSERT INTO clauses VALUES(-4467475018333873131,4);
INSERT INTO clauses VALUES(-4212836977476840361,1);
INSERT INTO clauses VALUES(-3910792042675582595,3);
INSERT INTO clauses VALUES(-3784019837425939367,4);
INSERT INTO clauses VALUES(-3611018688472491789,1);
INSERT INTO clauses VALUES(-3585638854146865249,3);
INSERT INTO clauses VALUES(-3471396429739711526,2);
INSERT INTO clauses VALUES(-3376031946851621988,3);
INSERT INTO clauses VALUES(-2952378733240086617,1);
INSERT INTO clauses VALUES(-2706594034931221010,3);
INSERT INTO clauses VALUES(-2255249811665599000,3);
INSERT INTO clauses VALUES(-1895152922599862033,1);
INSERT INTO clauses VALUES(-946534365598867680,1);
INSERT INTO clauses VALUES(-13058829363210969,1);
CREATE TABLE blocks (fingerprint INTEGER, document_id INTEGER, PRIMARY KEY (fingerprint, document_id)) WITHOUT ROWID;
INSERT INTO blocks VALUES(-9218718344301975732,1);
INSERT INTO blocks VALUES(-5243257924906189338,3);
INSERT INTO blocks VALUES(-4641913119225455667,2);
INSERT INTO blocks VALUES(-1272497002372131291,2);
INSERT INTO blocks VALUES(1047319259470747871,3);
INSERT INTO blocks VALUES(3203064742302724364,2);
INSERT INTO blocks VALUES(3240878856600135489,3);
INSERT INTO blocks VALUES(3889680955006285741,1);
INSERT INTO blocks VALUES(8957976843743616080,1);
CREATE TABLE knowledge (name TEXT PRIMARY KEY, value REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE seen_text (fingerprint INTEGER PRIMARY KEY);
INSERT INTO seen_text VALUES(-9196890930721651506);
INSERT INTO seen_text VALUES(-9052881270636650652);
INSERT INTO seen_text VALUES(-8978061744181038088);
INSERT INTO seen_text VALUES(-8280769226344276648);
INSERT INTO seen_text VALUES(-8044115271054501701);
INSERT INTO seen_text VALUES(-8010811149123049784);
INSERT INTO seen_text VALUES(-7949130320953453059);
INSERT INTO seen_text VALUES(-7919753178795979614);
INSERT INTO seen_text VALUES(-7167214726574233070);
INSERT INTO seen_text VALUES(-6535831216734689237);
INSERT INTO seen_text VALUES(-6422307268870907872);
INSERT INTO seen_text VALUES(-5949432888677710170);
INSERT INTO seen_text VALUES(-5812867509913865519);
INSERT INTO seen_text VALUES(-5572382173362895949);
INSERT INTO seen_text VALUES(-4565427890120507080);
INSERT INTO seen_text VALUES(-3689435074019188363);
INSERT INTO seen_text VALUES(-2956982865039857926);
INSERT INTO seen_text VALUES(-2950735139491076303);
INSERT INTO seen_text VALUES(-2546650194423386104);
INSERT INTO seen_text VALUES(-2360082308808134958);
INSERT INTO seen_text VALUES(-2356793824024481476);
INSERT INTO seen_text VALUES(-2210925191192448799);
INSERT INTO seen_text VALUES(-2049276226363294488);
INSERT INTO seen_text VALUES(-1804942334279115337);
INSERT INTO seen_text VALUES(-1633049822991403298);
INSERT INTO seen_text VALUES(-1420046648905136846);
INSERT INTO seen_text VALUES(-1296330491670691218);
INSERT INTO seen_text VALUES(-835101623438651620);
INSERT INTO seen_text VALUES(-388650319114637186);
INSERT INTO seen_text VALUES(321550432201349249);
INSERT INTO seen_text VALUES(848397355223925784);
INSERT INTO seen_text VALUES(1820820125174177529);
INSERT INTO seen_text VALUES(1917767063980108452);
INSERT INTO seen_text VALUES(2101003078327687093);
INSERT INTO seen_text VALUES(2743584375276369569);
INSERT INTO seen_text VALUES(3420465270446316910);
INSERT INTO seen_text VALUES(3866055013430300972);
INSERT INTO seen_text VALUES(3895184900976613648);
INSERT INTO seen_text VALUES(4247961574753852676);
INSERT INTO seen_text VALUES(4334098926505236412);
INSERT INTO seen_text VALUES(5195444323713253024);
INSERT INTO seen_text VALUES(5701332049062914690);
INSERT INTO seen_text VALUES(6174300098390083418);
INSERT INTO seen_text VALUES(6348282937163802133);
INSERT INTO seen_text VALUES(6451774251526950928);
INSERT INTO seen_text VALUES(6481241835609025813);
INSERT INTO seen_text VALUES(6718003805956921791);
INSERT INTO seen_text VALUES(7311371436467960789);
INSERT INTO seen_text VALUES(7627055065786186943);
INSERT INTO seen_text VALUES(7679981576128249712);
INSERT INTO seen_text VALUES(8680246733010034264);
INSERT INTO seen_text VALUES(8697812513327795029);
INSERT INTO seen_text VALUES(8864680434216013902);
INSERT INTO seen_text VALUES(8977045520283227716);
CREATE TABLE patterns (pattern TEXT PRIMARY KEY, stale INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE near_miss_pages (
    url_id INTEGER PRIMARY KEY REFERENCES frontier,
    score REAL NOT NULL,
    size INTEGER NOT NULL,
    title TEXT NOT NULL,
    page BLOB NOT NULL,
    response BLOB NOT NULL
);
CREATE TABLE marks (id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, verdict INTEGER NOT NULL);
INSERT INTO marks VALUES(1,'http://host1.test/2',0);
CREATE INDEX frontier_queue ON frontier (host, charged DESC, priority DESC) WHERE state = 'waiting';
CREATE INDEX frontier_active ON frontier (state) WHERE state = 'active';
CREATE INDEX documents_canonical ON documents (canonical) WHERE canonical IS NOT NULL;
CREATE INDEX documents_series ON documents (series) WHERE series IS NOT NULL;
CREATE INDEX copies_document ON copies (document_id);
CREATE VIEW addresses AS
SELECT documents.url AS page_url, copies.url, 'copy' AS relation FROM copies JOIN documents ON id = document_id
WHERE kept
UNION ALL
SELECT documents.url, parts.url, 'part' FROM parts JOIN documents ON id = document_id
WHERE kept AND parts.url != documents.url;
CREATE INDEX near_miss_scores ON near_miss_pages (score, size);
CREATE VIEW near_misses AS
SELECT url, title, near_miss_pages.score, fetched_at
FROM near_miss_pages JOIN outcomes USING (url_id) JOIN frontier ON frontier.id = url_id WHERE read_as = 'off-topic';
CREATE VIEW urls AS
SELECT url, state, reason, depth, parent_url, host, anchor, detail, status, score, terms, on_topic, fetched_at, rendered
FROM frontier LEFT JOIN outcomes ON url_id = frontier.id WHERE reason IS NOT 'out-of-scope';
CREATE INDEX documents_facets ON documents (id, kept, host, published, score, added_at, changed_at, gone_at);
CREATE VIEW pages AS
SELECT url, title, summary, text, score, published, fetched_at, language, author, source, site, added_at, gone_at,
    coalesce(markdown, replace(
        replace(replace(replace(replace(text, '\', '\\'), '<', '\<'), '](', ']\('), ']:', ']\:'), char(10), char(10, 10)
    )) AS markdown, fields
FROM documents WHERE kept;
PRAGMA writable_schema=OFF;
COMMIT;
