-- A small real crawl in format 1, as `sqlite3 FILE .dump` wrote it.
PRAGMA application_id = 1413698124;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE job (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO job VALUES('began','2026-12-25T21:12:38Z');
INSERT INTO job VALUES('failed','');
INSERT INTO job VALUES('homes','["127.0.0.1"]');
INSERT INTO job VALUES('index_version','1');
INSERT INTO job VALUES('limits','{"seed":["http://127.0.0.1:55143/"],"strategy":"best","scope":"site","allow":"","deny":"","max_depth":2,"tunnel":3}');
INSERT INTO job VALUES('options','{"seed":["http://127.0.0.1:55143/"],"keywords":"volcano,火山","exclude":"","examples":[],"threshold":0.5,"scorer":"default","strategy":"best","scope":"site","allow":"","deny":"","max_pages":1000,"max_depth":2,"tunnel":3,"query":"","search_url":[],"archive":"none"}');
INSERT INTO job VALUES('pace','{"concurrency": 1, "delay": 0.0}');
INSERT INTO job VALUES('round','');
INSERT INTO job VALUES('seed_hosts','["127.0.0.1"]');
INSERT INTO job VALUES('stamp','FA5B2C29F321E170');
INSERT INTO job VALUES('stopped','no URL is left within the scope, depth and tunnel');
INSERT INTO job VALUES('topic','{"keywords": {"volcano": 1.0, "火山": 1.0}, "exclude": {}, "inferred": false}');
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
INSERT INTO frontier VALUES(1,'http://127.0.0.1:55143/','127.0.0.1','done','list','seed',0,0,0,NULL,'','',X'',2000000.0,1,0);
INSERT INTO frontier VALUES(2,'http://127.0.0.1:55143/a.html','127.0.0.1','done','kept','link',1,0,0,'http://127.0.0.1:55143/','The volcano','',X'003cf53a0000000000001d34412900000000f53a0000000000003d38763b0000010b0c0cb70000000000000000dfd5000007005b8a0c005ffd070040220f00',0.55148251841962336872,1,0);
INSERT INTO frontier VALUES(3,'http://127.0.0.1:55143/zh','127.0.0.1','done','kept','link',1,0,0,'http://127.0.0.1:55143/','火山喷发','',X'003cf53a0000000000001d34412900000000f53a000000000000fa37763b000001c7af335de3ef000000000000dfd5000007005b8a0c005ffd07004f720900',0.50555175072714231276,1,0);
INSERT INTO frontier VALUES(4,'http://127.0.0.1:55143/chess','127.0.0.1','done','off-topic','link',1,0,0,'http://127.0.0.1:55143/','Chess','',X'003cf53a0000000000001d34412900000000f53a0000000000000000763b0000015d0000000000000000000000dfd5000007005b8a0c005ffd070025650a00',0.27256225798335853571,1,0);
INSERT INTO frontier VALUES(5,'http://127.0.0.1:55143/gone','127.0.0.1','failed','http-error','link',1,0,0,'http://127.0.0.1:55143/','Old volcano','',X'003cf53a0000000000001d34412900000000f53a0000000000003d38763b0000011b650cb70000000000000000dfd5000007005b8a0c005ffd07002dc10f00',0.53566416560749274822,1,0);
INSERT INTO frontier VALUES(6,'http://127.0.0.1:55143/a_2.html','127.0.0.1','done','part','part',2,0,0,'http://127.0.0.1:55143/a.html','Next page','',X'003c213a003c000000000000000000000000213a0000000000000000013b000001ff8a1fdc000000000000000021d2050008005b8a0c005ffd070040220f00',1000000.0,1,0);
INSERT INTO frontier VALUES(7,'http://127.0.0.1:55143/copy','127.0.0.1','done','duplicate','link',2,0,0,'http://127.0.0.1:55143/a.html','Print','',X'003c213a003c000000000000000000000000213a0000000000000000013b0000010ddb0000000000000000000021d2050008005b8a0c005ffd070040cf0000',0.2189276990519234689,1,0);
INSERT INTO frontier VALUES(8,'http://127.0.0.1:55143/deep','127.0.0.1','skipped','too-deep','link',3,0,0,'http://127.0.0.1:55143/copy','More','',X'003c653a003c000000000000000000000000653a0000000000000000273b0000011ad400000000000000000000538d0f0009005b8a0c005ffd07007d2f0200',0.21127772948289766374,0,0);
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
INSERT INTO outcomes VALUES(1,1,'',200,0.86973529599838939052,'{"volcano": 2, "火山": 1}',1,'2026-12-25T21:12:38Z','list','{}',NULL,0,0);
INSERT INTO outcomes VALUES(2,2,'',200,0.76605889354558165393,'{"volcano": 3}',1,'2026-12-25T21:12:38Z','kept','{}',7903908934538594260,0,0);
INSERT INTO outcomes VALUES(3,6,'http://127.0.0.1:55143/a.html',200,0.76562970029167221053,'{"volcano": 3}',1,'2026-12-25T21:12:38Z','part','{}',-191764812151333726,0,0);
INSERT INTO outcomes VALUES(4,5,'HTTP 404 Not Found',404,NULL,NULL,0,'2026-12-25T21:12:38Z',NULL,NULL,NULL,0,0);
INSERT INTO outcomes VALUES(5,3,'',200,0.78003128380086916848,'{"火山": 3}',1,'2026-12-25T21:12:38Z','kept','{}',6501316924379690564,0,0);
INSERT INTO outcomes VALUES(6,4,'',200,0.0,'{}',0,'2026-12-25T21:12:38Z','off-topic','{}',-1774194791164725175,0,0);
INSERT INTO outcomes VALUES(7,7,'http://127.0.0.1:55143/a.html',200,0.79933157690363554337,'{"volcano": 5}',1,'2026-12-25T21:12:38Z','duplicate','{}',-1091061063349568664,0,0);
CREATE TABLE verdicts (
    topic TEXT,
    url_id INTEGER REFERENCES frontier,
    fingerprint INTEGER,
    score REAL NOT NULL,
    terms TEXT NOT NULL,
    PRIMARY KEY (topic, url_id)
) WITHOUT ROWID;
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
INSERT INTO documents VALUES(1,'http://127.0.0.1:55143/a.html','127.0.0.1','127.0.0.1','The volcano','The pale tremor of the volcano covers a narrow slope, and plume outlasts ash in the end. The sudden magma of the volcano outlasts a warm lava, and vent hides pumice in the end. The ancient lava of the volcano surrounds a early slope, and tremor reveals fissure in the end.',0.76605889354558165393,'2024-03-05','2026-12-25T21:12:38Z','en',NULL,NULL,NULL,'http://127.0.0.1:55143/a.html','','2026-12-25T21:12:38Z',NULL,1,replace('The pale tremor of the volcano covers a narrow slope, and plume outlasts ash in the end. The early pumice of the slope surrounds a ancient crater, and caldera changes basalt in the end. The sudden magma of the volcano outlasts a warm lava, and vent hides pumice in the end.\nThe ancient lava of the volcano surrounds a early slope, and tremor reveals fissure in the end. The distant slope of the basalt meets a northern pumice, and slope shapes vent in the end. The ancient basalt of the volcano reveals a broad ash, and basalt shapes pumice in the end.','\n',char(10)));
INSERT INTO documents VALUES(2,'http://127.0.0.1:55143/zh','127.0.0.1','127.0.0.1','火山喷发','火山喷发以后，熔岩沿着山坡流了三天。专家说，这座火山还会继续活动，附近的居民已经全部撤离。',0.78003128380086916848,NULL,'2026-12-25T21:12:38Z','zh',NULL,NULL,NULL,NULL,'','2026-12-25T21:12:38Z',NULL,1,'火山喷发以后，熔岩沿着山坡流了三天。专家说，这座火山还会继续活动，附近的居民已经全部撤离。');
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','search','search',0,'CREATE VIRTUAL TABLE search USING fts5(title, text, tokenize = "ascii tokenchars ''+#.''")');
CREATE TABLE IF NOT EXISTS 'search_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO search_data VALUES(1,X'0206811f');
INSERT INTO search_data VALUES(10,X'000000000103030003010101020101030101');
INSERT INTO search_data VALUES(137438953473,X'0000016f023061010a010109151502066e6369656e74010601011d030164010a01010d15150202736801060101100106626173616c740106010123010763616c646572610106010121020468616e67010601012202046f766572010601010802057261746572010601011e01056561726c69010601011602026e64010a010113151501046869646501060101350102696e010a010111151501046c617661010601013101056d61676d61010601012a01066e6172726f77010601010a01026f66010a0101051515020675746c617374010801010f21010470616c65010601010302046c756d65010601010e0204756d69630108010117210105736c6f7065010801010b110205756464656e0106010129030672726f756e64010601011b0103746865011802010102060e05060e05060e020572656d6f720106010104010476656e74010601013402066f6c63616e6f010a030101072801047761726d01060101300102c2a6011001010c0a0d0a0d0a040a0d0a090d0e0b0b0c0c0b0b0b0b0c0d0b0e0b0b0c0d0c0d130c0b0f0b');
INSERT INTO search_data VALUES(274877906945,X'000001f70230610111010109151515151502066e6369656e74010b01011d2128030164011101010d15151515150202736801090101105c0106626173616c74010d01012332120c0204726f61640106010169010763616c646572610107010121020468616e67010701012202046f766572010701010802057261746572010701011e010764697374616e74010601014f01056561726c6901090101162f02026e64011101011315151515150106666973737572010601014901046869646501070101350102696e0111010111151515151501046c61766101090101310e01056d61676d61010701012a0203656574010601015401066e6172726f77010701010a02076f72746865726e010601015601026f6601110101051515151515020675746c617374010901010f21010470616c65010701010302046c756d65010701010e0204756d6963010d01011721231a010672657665616c01080101482101057368617065010801015b1502046c6f7065010f01010b112c0e0c0205756464656e0107010129030672726f756e64010901011b280103746865012b02010102060e05060e05060e05060e05060e05060e020572656d6f72010901010445010476656e7401090101342a02066f6c63616e6f010f0301010728152801047761726d01070101300102c2a6011d01010c0a0d0a0d0a0d0a0d0a0d0a040d0f0d0a100b0e0b0b0c0e0d0e0d0b0e0c0c0a0d0e0e0e0b0b0e0e0d0f0c0e1c0d0c110b');
INSERT INTO search_data VALUES(412316860417,X'000001650330c2a6020e0101080d060d0e0103e4b889020601011103019302060101140202ba8602060101100202bba502060101060202bc9a020601011d0103e585a8020601012a02028aa8020601012102028f910208050101050202908e0206010107020296b702080401010402029da1020601010e0202a4a902060101120202aeb602060101150202b18502060101260301b1020c030101030c100202b2a9020601010a0202b7b202060101280202baa702060101190103e692a4020601012c0202b09102060101270202b2bf020601010b0202b4bb02060101200202b581020601010f0103e781ab020a020101021a02028694020601010902029a84020601012502029d80020601010c0202a6bb020601012d0202bb8f02060101290301a7020601011e0301ad020601011f0103e8afb402060101160202bf910206010124030198020601011c03019902060101180103e983a8020601012b020299840206010123040d0a080909090a090a090a090909090b0909090a090909090c090909090908080a0908080a');
CREATE TABLE IF NOT EXISTS 'search_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO search_idx VALUES(1,X'',2);
INSERT INTO search_idx VALUES(2,X'',2);
INSERT INTO search_idx VALUES(3,X'',2);
CREATE TABLE IF NOT EXISTS 'search_content'(id INTEGER PRIMARY KEY, c0, c1);
INSERT INTO search_content VALUES(1,'the volcano','the pale tremor of the volcano cover a narrow slope ¦ and plume outlast ash in the end ¦ the earli pumic of the slope surround a ancient crater ¦ and caldera chang basalt in the end ¦ the sudden magma of the volcano outlast a warm lava ¦ and vent hide pumic in the end ¦ the ancient lava of the volcano surround a earli slope ¦ and tremor reveal fissur in the end ¦ the distant slope of the basalt meet a northern pumic ¦ and slope shape vent in the end ¦ the ancient basalt of the volcano reveal a broad ash ¦ and basalt shape pumic in the end ¦');
INSERT INTO search_content VALUES(2,'火 山 喷 发','火 山 喷 发 以 后 ¦ 熔 岩 沿 着 山 坡 流 了 三 天 ¦ 专 家 说 ¦ 这 座 火 山 还 会 继 续 活 动 ¦ 附 近 的 居 民 已 经 全 部 撤 离 ¦');
CREATE TABLE IF NOT EXISTS 'search_docsize'(id INTEGER PRIMARY KEY, sz BLOB);
INSERT INTO search_docsize VALUES(1,X'0272');
INSERT INTO search_docsize VALUES(2,X'042d');
CREATE TABLE IF NOT EXISTS 'search_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO search_config VALUES('version',4);
CREATE TABLE copies (url TEXT PRIMARY KEY, document_id INTEGER NOT NULL REFERENCES documents) WITHOUT ROWID;
INSERT INTO copies VALUES('http://127.0.0.1:55143/copy',1);
CREATE TABLE parts (
    document_id INTEGER NOT NULL REFERENCES documents,
    number INTEGER NOT NULL,
    url TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL,
    PRIMARY KEY (document_id, number)
);
INSERT INTO parts VALUES(1,1,'http://127.0.0.1:55143/a.html','The pale tremor of the volcano covers a narrow slope, and plume outlasts ash in the end. The early pumice of the slope surrounds a ancient crater, and caldera changes basalt in the end. The sudden magma of the volcano outlasts a warm lava, and vent hides pumice in the end.');
INSERT INTO parts VALUES(1,2,'http://127.0.0.1:55143/a_2.html','The ancient lava of the volcano surrounds a early slope, and tremor reveals fissure in the end. The distant slope of the basalt meets a northern pumice, and slope shapes vent in the end. The ancient basalt of the volcano reveals a broad ash, and basalt shapes pumice in the end.');
CREATE TABLE clauses (fingerprint INTEGER, document_id INTEGER, PRIMARY KEY (fingerprint, document_id)) WITHOUT ROWID;
INSERT INTO clauses VALUES(-7733640398938151417,1);
INSERT INTO clauses VALUES(-6056502137067740205,1);
INSERT INTO clauses VALUES(-2571120032674268466,1);
INSERT INTO clauses VALUES(-1506910288008339937,2);
INSERT INTO clauses VALUES(-1110371764336296511,1);
INSERT INTO clauses VALUES(-220885997312469373,1);
INSERT INTO clauses VALUES(1422876296476058689,1);
INSERT INTO clauses VALUES(2108191657502154072,2);
INSERT INTO clauses VALUES(3079412391624066857,1);
INSERT INTO clauses VALUES(3283974148353868305,1);
INSERT INTO clauses VALUES(6440037787133614899,1);
INSERT INTO clauses VALUES(6505207753988219965,1);
INSERT INTO clauses VALUES(6681397738312461933,1);
INSERT INTO clauses VALUES(7977976390165746803,1);
INSERT INTO clauses VALUES(8650910178717466925,2);
INSERT INTO clauses VALUES(8785674856655493178,2);
CREATE TABLE blocks (fingerprint INTEGER, document_id INTEGER, PRIMARY KEY (fingerprint, document_id)) WITHOUT ROWID;
INSERT INTO blocks VALUES(-5159851755370394234,2);
INSERT INTO blocks VALUES(-891555086956265021,1);
CREATE TABLE knowledge (name TEXT PRIMARY KEY, value REAL NOT NULL) WITHOUT ROWID;
INSERT INTO knowledge VALUES('all:0',7.0);
INSERT INTO knowledge VALUES('all:1',4.8430553930750512847);
INSERT INTO knowledge VALUES('anchor:0:23859',1.0);
INSERT INTO knowledge VALUES('anchor:0:25883',1.0);
INSERT INTO knowledge VALUES('anchor:0:3083',1.0);
INSERT INTO knowledge VALUES('anchor:0:35583',1.0);
INSERT INTO knowledge VALUES('anchor:0:44999',1.0);
INSERT INTO knowledge VALUES('anchor:0:46860',2.0);
INSERT INTO knowledge VALUES('anchor:0:56077',1.0);
INSERT INTO knowledge VALUES('anchor:0:56351',1.0);
INSERT INTO knowledge VALUES('anchor:0:61411',1.0);
INSERT INTO knowledge VALUES('anchor:0:93',1.0);
INSERT INTO knowledge VALUES('anchor:1:23859',0.8561171889305114746);
INSERT INTO knowledge VALUES('anchor:1:3083',0.84930539131164550781);
INSERT INTO knowledge VALUES('anchor:1:35583',0.87086969614028930664);
INSERT INTO knowledge VALUES('anchor:1:44999',0.8561171889305114746);
INSERT INTO knowledge VALUES('anchor:1:46860',0.84930539131164550781);
INSERT INTO knowledge VALUES('anchor:1:56077',0.91393744945526123046);
INSERT INTO knowledge VALUES('anchor:1:56351',0.87086969614028930664);
INSERT INTO knowledge VALUES('anchor:1:61411',0.8561171889305114746);
INSERT INTO knowledge VALUES('anchor:1:93',0.44590151309967041015);
INSERT INTO knowledge VALUES('fit:anchor:anchor',0.80988192558288574218);
INSERT INTO knowledge VALUES('fit:anchor:anchor_words',0.15085724780146847479);
INSERT INTO knowledge VALUES('fit:anchor:best_anchor_word',0.1587965770813752897);
INSERT INTO knowledge VALUES('fit:anchor:block_words',0.063954219222068786621);
INSERT INTO knowledge VALUES('fit:anchor:constant',1.55810546875);
INSERT INTO knowledge VALUES('fit:anchor:depth',0.31162109839351614937);
INSERT INTO knowledge VALUES('fit:anchor:folder',0.1948479379825585056);
INSERT INTO knowledge VALUES('fit:anchor:headline',0.60245769281755201518);
INSERT INTO knowledge VALUES('fit:anchor:host',0.43355931710087752817);
INSERT INTO knowledge VALUES('fit:anchor:like_anchors',0.033119671934400685131);
INSERT INTO knowledge VALUES('fit:anchor:nearby',0.40055787563323974609);
INSERT INTO knowledge VALUES('fit:anchor:new_folder',0.49704589992325054481);
INSERT INTO knowledge VALUES('fit:anchor:siblings',-0.016498652114023570902);
INSERT INTO knowledge VALUES('fit:anchor:target',0.87675390701243105517);
INSERT INTO knowledge VALUES('fit:anchor:tried_host',1.0610595703125000888);
INSERT INTO knowledge VALUES('fit:anchor_words:anchor_words',0.037740152220244571612);
INSERT INTO knowledge VALUES('fit:anchor_words:best_anchor_word',0.038877121184534402242);
INSERT INTO knowledge VALUES('fit:anchor_words:block_words',0.015802238189053241512);
INSERT INTO knowledge VALUES('fit:anchor_words:constant',0.38498716801404953002);
INSERT INTO knowledge VALUES('fit:anchor_words:depth',0.076997434750161075633);
INSERT INTO knowledge VALUES('fit:anchor_words:folder',0.043603645491560538705);
INSERT INTO knowledge VALUES('fit:anchor_words:headline',0.13089107080222239787);
INSERT INTO knowledge VALUES('fit:anchor_words:host',0.1068425313739940069);
INSERT INTO knowledge VALUES('fit:anchor_words:like_anchors',0.0047429748495475543279);
INSERT INTO knowledge VALUES('fit:anchor_words:new_folder',0.10951055988320146372);
INSERT INTO knowledge VALUES('fit:anchor_words:siblings',-0.0084971398467704184476);
INSERT INTO knowledge VALUES('fit:anchor_words:target',0.2254416490421519148);
INSERT INTO knowledge VALUES('fit:anchor_words:tried_host',0.27547660892208414296);
INSERT INTO knowledge VALUES('fit:bad_parents:anchor',0.19093954987329198047);
INSERT INTO knowledge VALUES('fit:bad_parents:anchor_words',0.04717862689139351584);
INSERT INTO knowledge VALUES('fit:bad_parents:bad_parents',0.14841218083860985288);
INSERT INTO knowledge VALUES('fit:bad_parents:best_anchor_word',0.049015093647511109864);
INSERT INTO knowledge VALUES('fit:bad_parents:block_words',0.020120157832934637553);
INSERT INTO knowledge VALUES('fit:bad_parents:constant',0.91052213311195373535);
INSERT INTO knowledge VALUES('fit:bad_parents:depth',0.18210442933595816228);
INSERT INTO knowledge VALUES('fit:bad_parents:family',0.01928287982534182543);
INSERT INTO knowledge VALUES('fit:bad_parents:folder',0.10347969232014564422);
INSERT INTO knowledge VALUES('fit:bad_parents:headline',0.26847919694203747909);
INSERT INTO knowledge VALUES('fit:bad_parents:host',0.26406352894832585409);
INSERT INTO knowledge VALUES('fit:bad_parents:like_anchors',0.0076609968344532042294);
INSERT INTO knowledge VALUES('fit:bad_parents:nearby',0.12601651270233560353);
INSERT INTO knowledge VALUES('fit:bad_parents:new_folder',0.23692354109770108472);
INSERT INTO knowledge VALUES('fit:bad_parents:parent_title',0.42033824324607849121);
INSERT INTO knowledge VALUES('fit:bad_parents:siblings',0.010413637830089805813);
INSERT INTO knowledge VALUES('fit:bad_parents:target',0.63874745367147178765);
INSERT INTO knowledge VALUES('fit:bad_parents:tried_host',0.67359859641818764508);
INSERT INTO knowledge VALUES('fit:best_anchor_word:best_anchor_word',0.040238668586983661334);
INSERT INTO knowledge VALUES('fit:best_anchor_word:block_words',0.016417353274391643935);
INSERT INTO knowledge VALUES('fit:best_anchor_word:constant',0.39997310936450958251);
INSERT INTO knowledge VALUES('fit:best_anchor_word:depth',0.079994623064914671672);
INSERT INTO knowledge VALUES('fit:best_anchor_word:folder',0.045782120844201912301);
INSERT INTO knowledge VALUES('fit:best_anchor_word:headline',0.13588638473458103383);
INSERT INTO knowledge VALUES('fit:best_anchor_word:host',0.11228871983545320178);
INSERT INTO knowledge VALUES('fit:best_anchor_word:like_anchors',0.0056798252978851326844);
INSERT INTO knowledge VALUES('fit:best_anchor_word:new_folder',0.11325704522081647684);
INSERT INTO knowledge VALUES('fit:best_anchor_word:siblings',-0.0078725728626030389012);
INSERT INTO knowledge VALUES('fit:best_anchor_word:target',0.2254416490421519148);
INSERT INTO knowledge VALUES('fit:best_anchor_word:tried_host',0.28671606493492918232);
INSERT INTO knowledge VALUES('fit:block_words:block_words',0.0067391432821750640869);
INSERT INTO knowledge VALUES('fit:block_words:constant',0.1641845703125);
INSERT INTO knowledge VALUES('fit:block_words:depth',0.032836914551808149553);
INSERT INTO knowledge VALUES('fit:block_words:folder',0.018878215154245481244);
INSERT INTO knowledge VALUES('fit:block_words:headline',0.054728191123558644903);
INSERT INTO knowledge VALUES('fit:block_words:host',0.046723766732593360884);
INSERT INTO knowledge VALUES('fit:block_words:like_anchors',0.0025660114488346152938);
INSERT INTO knowledge VALUES('fit:block_words:new_folder',0.045834859538445016369);
INSERT INTO knowledge VALUES('fit:block_words:siblings',-0.0028709248925906649674);
INSERT INTO knowledge VALUES('fit:block_words:target',0.088303555643171549593);
INSERT INTO knowledge VALUES('fit:block_words:tried_host',0.11834971110026042129);
INSERT INTO knowledge VALUES('fit:constant:constant',6.0);
INSERT INTO knowledge VALUES('fit:constant:target',3.9361312431337953654);
INSERT INTO knowledge VALUES('fit:depth:constant',1.2000000178813934326);
INSERT INTO knowledge VALUES('fit:depth:depth',0.24000000715255742633);
INSERT INTO knowledge VALUES('fit:depth:host',0.34620402324995946941);
INSERT INTO knowledge VALUES('fit:depth:new_folder',0.31857143817203392721);
INSERT INTO knowledge VALUES('fit:depth:target',0.78722626035734422078);
INSERT INTO knowledge VALUES('fit:depth:tried_host',0.88142858456288064594);
INSERT INTO knowledge VALUES('fit:family:constant',0.0917493477463722229);
INSERT INTO knowledge VALUES('fit:family:depth',0.018349869822708808619);
INSERT INTO knowledge VALUES('fit:family:family',0.0084179428118847376971);
INSERT INTO knowledge VALUES('fit:family:headline',0.030583116826905287766);
INSERT INTO knowledge VALUES('fit:family:host',0.027897066659161844776);
INSERT INTO knowledge VALUES('fit:family:new_folder',0.030583116826905287766);
INSERT INTO knowledge VALUES('fit:family:target',0.079901725286904923262);
INSERT INTO knowledge VALUES('fit:family:tried_host',0.06116623183091481064);
INSERT INTO knowledge VALUES('fit:folder:constant',0.68411531299352645874);
INSERT INTO knowledge VALUES('fit:folder:depth',0.13682306463752780256);
INSERT INTO knowledge VALUES('fit:folder:family',0.013948534949113744474);
INSERT INTO knowledge VALUES('fit:folder:folder',0.084453417361856353284);
INSERT INTO knowledge VALUES('fit:folder:headline',0.21582509223173418355);
INSERT INTO knowledge VALUES('fit:folder:host',0.19862944890180672663);
INSERT INTO knowledge VALUES('fit:folder:new_folder',0.19979780309137973315);
INSERT INTO knowledge VALUES('fit:folder:target',0.43096435117370046619);
INSERT INTO knowledge VALUES('fit:folder:tried_host',0.48431751256187755005);
INSERT INTO knowledge VALUES('fit:good_parents:anchor',0.97496890302863903343);
INSERT INTO knowledge VALUES('fit:good_parents:anchor_words',0.2409018673041996017);
INSERT INTO knowledge VALUES('fit:good_parents:bad_parents',0.54580817738130349425);
INSERT INTO knowledge VALUES('fit:good_parents:best_anchor_word',0.2502791701199269525);
INSERT INTO knowledge VALUES('fit:good_parents:block_words',0.10273685165884671732);
INSERT INTO knowledge VALUES('fit:good_parents:constant',3.6405224800109863281);
INSERT INTO knowledge VALUES('fit:good_parents:depth',0.72810450685179972651);
INSERT INTO knowledge VALUES('fit:good_parents:family',0.052185309310359251355);
INSERT INTO knowledge VALUES('fit:good_parents:folder',0.41530880802764658099);
INSERT INTO knowledge VALUES('fit:good_parents:good_parents',2.2132263845663118217);
INSERT INTO knowledge VALUES('fit:good_parents:headline',1.1187106412402973987);
INSERT INTO knowledge VALUES('fit:good_parents:host',1.0494092184913756948);
INSERT INTO knowledge VALUES('fit:good_parents:like_anchors',0.039118316162101152144);
INSERT INTO knowledge VALUES('fit:good_parents:nearby',0.64346114377258345484);
INSERT INTO knowledge VALUES('fit:good_parents:new_folder',0.96959122241271167297);
INSERT INTO knowledge VALUES('fit:good_parents:parent_title',1.1375625133514404296);
INSERT INTO knowledge VALUES('fit:good_parents:siblings',0.0076124269086956797281);
INSERT INTO knowledge VALUES('fit:good_parents:target',2.3613343740630505784);
INSERT INTO knowledge VALUES('fit:good_parents:tried_host',2.6709312718539006681);
INSERT INTO knowledge VALUES('fit:headline:constant',1.8333333730697631835);
INSERT INTO knowledge VALUES('fit:headline:depth',0.36666668007771185955);
INSERT INTO knowledge VALUES('fit:headline:headline',0.63888891206847331361);
INSERT INTO knowledge VALUES('fit:headline:host',0.521084196238654207);
INSERT INTO knowledge VALUES('fit:headline:new_folder',0.51269843169148021644);
INSERT INTO knowledge VALUES('fit:headline:target',1.2280901412149354268);
INSERT INTO knowledge VALUES('fit:headline:tried_host',1.320634948071979231);
INSERT INTO knowledge VALUES('fit:host:constant',1.731020090455588356);
INSERT INTO knowledge VALUES('fit:host:host',0.5122686772076285866);
INSERT INTO knowledge VALUES('fit:host:target',1.0655434554178329076);
INSERT INTO knowledge VALUES('fit:host:tried_host',1.2890635535570345027);
INSERT INTO knowledge VALUES('fit:like_anchors:constant',0.062515288591384887695);
INSERT INTO knowledge VALUES('fit:like_anchors:depth',0.012503057904587056015);
INSERT INTO knowledge VALUES('fit:like_anchors:folder',0.0090877184272053490587);
INSERT INTO knowledge VALUES('fit:like_anchors:headline',0.020838430151495224151);
INSERT INTO knowledge VALUES('fit:like_anchors:host',0.022719296401139316143);
INSERT INTO knowledge VALUES('fit:like_anchors:like_anchors',0.0039081613076641374959);
INSERT INTO knowledge VALUES('fit:like_anchors:new_folder',0.015628822147846221923);
INSERT INTO knowledge VALUES('fit:like_anchors:siblings',0.0026054409494052910289);
INSERT INTO knowledge VALUES('fit:like_anchors:tried_host',0.046886466443538665771);
INSERT INTO knowledge VALUES('fit:nearby:anchor_words',0.098972531230174354277);
INSERT INTO knowledge VALUES('fit:nearby:best_anchor_word',0.10282511820332729257);
INSERT INTO knowledge VALUES('fit:nearby:block_words',0.042208582162857055664);
INSERT INTO knowledge VALUES('fit:nearby:constant',1.0283203125);
INSERT INTO knowledge VALUES('fit:nearby:depth',0.20566406556463334709);
INSERT INTO knowledge VALUES('fit:nearby:folder',0.11823798101067950483);
INSERT INTO knowledge VALUES('fit:nearby:headline',0.34277344388465280644);
INSERT INTO knowledge VALUES('fit:nearby:host',0.29264015684413863249);
INSERT INTO knowledge VALUES('fit:nearby:like_anchors',0.01607143527508014813);
INSERT INTO knowledge VALUES('fit:nearby:nearby',0.26436066627502441406);
INSERT INTO knowledge VALUES('fit:nearby:new_folder',0.28707275594933889806);
INSERT INTO knowledge VALUES('fit:nearby:siblings',-0.017981168249207257758);
INSERT INTO knowledge VALUES('fit:nearby:target',0.55306256709150714012);
INSERT INTO knowledge VALUES('fit:nearby:tried_host',0.7412475585937500222);
INSERT INTO knowledge VALUES('fit:new_folder:constant',1.5928571671247482299);
INSERT INTO knowledge VALUES('fit:new_folder:host',0.44195654404454515207);
INSERT INTO knowledge VALUES('fit:new_folder:new_folder',0.51179706344934294826);
INSERT INTO knowledge VALUES('fit:new_folder:target',1.091045459528369621);
INSERT INTO knowledge VALUES('fit:new_folder:tried_host',1.0810601093229792457);
INSERT INTO knowledge VALUES('fit:parent_title:constant',2.0);
INSERT INTO knowledge VALUES('fit:parent_title:depth',0.40000000596046447753);
INSERT INTO knowledge VALUES('fit:parent_title:family',0.0917493477463722229);
INSERT INTO knowledge VALUES('fit:parent_title:folder',0.22418865561485290527);
INSERT INTO knowledge VALUES('fit:parent_title:headline',0.50000001490116119384);
INSERT INTO knowledge VALUES('fit:parent_title:host',0.59269712518152184443);
INSERT INTO knowledge VALUES('fit:parent_title:new_folder',0.47619049251079559326);
INSERT INTO knowledge VALUES('fit:parent_title:parent_title',2.0);
INSERT INTO knowledge VALUES('fit:parent_title:siblings',0.090331889688968658447);
INSERT INTO knowledge VALUES('fit:parent_title:target',1.7848071455014937747);
INSERT INTO knowledge VALUES('fit:parent_title:tried_host',1.5238095238095237249);
INSERT INTO knowledge VALUES('fit:parents:anchor',0.45165786701545584946);
INSERT INTO knowledge VALUES('fit:parents:anchor_words',0.11159866043795152457);
INSERT INTO knowledge VALUES('fit:parents:bad_parents',0.24943493512738790229);
INSERT INTO knowledge VALUES('fit:parents:best_anchor_word',0.11594272984873255083);
INSERT INTO knowledge VALUES('fit:parents:block_words',0.04759321773235569708);
INSERT INTO knowledge VALUES('fit:parents:constant',1.6702474355697631835);
INSERT INTO knowledge VALUES('fit:parents:depth',0.33404949209167789092);
INSERT INTO knowledge VALUES('fit:parents:family',0.023430131284840172156);
INSERT INTO knowledge VALUES('fit:parents:folder',0.19057314543014602925);
INSERT INTO knowledge VALUES('fit:parents:good_parents',1.0160493875061220592);
INSERT INTO knowledge VALUES('fit:parents:headline',0.51418730723606964616);
INSERT INTO knowledge VALUES('fit:parents:host',0.48133057617848962195);
INSERT INTO knowledge VALUES('fit:parents:like_anchors',0.018121701301576642606);
INSERT INTO knowledge VALUES('fit:parents:nearby',0.29808569976012222468);
INSERT INTO knowledge VALUES('fit:parents:new_folder',0.44530050429570522396);
INSERT INTO knowledge VALUES('fit:parents:parent_title',0.5107421875);
INSERT INTO knowledge VALUES('fit:parents:parents',0.46654189612147334287);
INSERT INTO knowledge VALUES('fit:parents:siblings',0.0027930906344652006723);
INSERT INTO knowledge VALUES('fit:parents:target',1.0794060482554321822);
INSERT INTO knowledge VALUES('fit:parents:tried_host',1.2249469377455255436);
INSERT INTO knowledge VALUES('fit:siblings:constant',0.020388048142194747924);
INSERT INTO knowledge VALUES('fit:siblings:depth',0.0040776096892000679439);
INSERT INTO knowledge VALUES('fit:siblings:folder',0.0029446803674800237082);
INSERT INTO knowledge VALUES('fit:siblings:headline',-0.015450373841084608095);
INSERT INTO knowledge VALUES('fit:siblings:host',0.010832626578403999756);
INSERT INTO knowledge VALUES('fit:siblings:new_folder',0.0021408680193595319707);
INSERT INTO knowledge VALUES('fit:siblings:siblings',0.017057209757816341189);
INSERT INTO knowledge VALUES('fit:siblings:target',0.0010419009641388088382);
INSERT INTO knowledge VALUES('fit:siblings:tried_host',0.018247180299035131723);
INSERT INTO knowledge VALUES('fit:tried_host:constant',4.4071428571428574727);
INSERT INTO knowledge VALUES('fit:tried_host:target',2.8450858028595815696);
INSERT INTO knowledge VALUES('fit:tried_host:tried_host',3.3260827664399092995);
INSERT INTO knowledge VALUES('group:0:1010396',1.0);
INSERT INTO knowledge VALUES('group:0:1019219',1.0);
INSERT INTO knowledge VALUES('group:0:1032493',1.0);
INSERT INTO knowledge VALUES('group:0:150446',1.0);
INSERT INTO knowledge VALUES('group:0:218592',4.0);
INSERT INTO knowledge VALUES('group:0:360091',1.0);
INSERT INTO knowledge VALUES('group:0:381473',1.0);
INSERT INTO knowledge VALUES('group:0:523615',7.0);
INSERT INTO knowledge VALUES('group:0:53056',1.0);
INSERT INTO knowledge VALUES('group:0:54751',1.0);
INSERT INTO knowledge VALUES('group:0:552614',1.0);
INSERT INTO knowledge VALUES('group:0:619087',1.0);
INSERT INTO knowledge VALUES('group:0:681253',1.0);
INSERT INTO knowledge VALUES('group:0:821851',7.0);
INSERT INTO knowledge VALUES('group:0:886504',1.0);
INSERT INTO knowledge VALUES('group:0:976464',2.0);
INSERT INTO knowledge VALUES('group:0:991808',2.0);
INSERT INTO knowledge VALUES('group:1:1010396',0.8561171889305114746);
INSERT INTO knowledge VALUES('group:1:1019219',0.91393744945526123046);
INSERT INTO knowledge VALUES('group:1:150446',0.90692412853240966796);
INSERT INTO knowledge VALUES('group:1:218592',2.1513242721557617187);
INSERT INTO knowledge VALUES('group:1:360091',0.87086969614028930664);
INSERT INTO knowledge VALUES('group:1:381473',0.84930539131164550781);
INSERT INTO knowledge VALUES('group:1:523615',4.84305572509765625);
INSERT INTO knowledge VALUES('group:1:53056',0.91393744945526123046);
INSERT INTO knowledge VALUES('group:1:54751',0.90692412853240966796);
INSERT INTO knowledge VALUES('group:1:552614',0.44590151309967041015);
INSERT INTO knowledge VALUES('group:1:619087',0.8561171889305114746);
INSERT INTO knowledge VALUES('group:1:681253',0.44590151309967041015);
INSERT INTO knowledge VALUES('group:1:821851',4.84305572509765625);
INSERT INTO knowledge VALUES('group:1:976464',1.7848072052001953125);
INSERT INTO knowledge VALUES('group:1:991808',1.720175027847290039);
INSERT INTO knowledge VALUES('host:0:127.0.0.1',7.0);
INSERT INTO knowledge VALUES('host:1:127.0.0.1',4.8430553930750512847);
INSERT INTO knowledge VALUES('word:0:10210',1.0);
INSERT INTO knowledge VALUES('word:0:10271',1.0);
INSERT INTO knowledge VALUES('word:0:10875',1.0);
INSERT INTO knowledge VALUES('word:0:12844',3.0);
INSERT INTO knowledge VALUES('word:0:15110',3.0);
INSERT INTO knowledge VALUES('word:0:15167',1.0);
INSERT INTO knowledge VALUES('word:0:15599',2.0);
INSERT INTO knowledge VALUES('word:0:17902',1.0);
INSERT INTO knowledge VALUES('word:0:1807',1.0);
INSERT INTO knowledge VALUES('word:0:19748',2.0);
INSERT INTO knowledge VALUES('word:0:2016',1.0);
INSERT INTO knowledge VALUES('word:0:21204',2.0);
INSERT INTO knowledge VALUES('word:0:21494',1.0);
INSERT INTO knowledge VALUES('word:0:21970',2.0);
INSERT INTO knowledge VALUES('word:0:22267',1.0);
INSERT INTO knowledge VALUES('word:0:22734',4.0);
INSERT INTO knowledge VALUES('word:0:23115',3.0);
INSERT INTO knowledge VALUES('word:0:23122',2.0);
INSERT INTO knowledge VALUES('word:0:23740',1.0);
INSERT INTO knowledge VALUES('word:0:23818',1.0);
INSERT INTO knowledge VALUES('word:0:23859',2.0);
INSERT INTO knowledge VALUES('word:0:24783',1.0);
INSERT INTO knowledge VALUES('word:0:2504',1.0);
INSERT INTO knowledge VALUES('word:0:25883',1.0);
INSERT INTO knowledge VALUES('word:0:25899',4.0);
INSERT INTO knowledge VALUES('word:0:27373',1.0);
INSERT INTO knowledge VALUES('word:0:30403',2.0);
INSERT INTO knowledge VALUES('word:0:3083',5.0);
INSERT INTO knowledge VALUES('word:0:32819',2.0);
INSERT INTO knowledge VALUES('word:0:3287',3.0);
INSERT INTO knowledge VALUES('word:0:33103',3.0);
INSERT INTO knowledge VALUES('word:0:34179',1.0);
INSERT INTO knowledge VALUES('word:0:352',1.0);
INSERT INTO knowledge VALUES('word:0:35260',1.0);
INSERT INTO knowledge VALUES('word:0:35412',1.0);
INSERT INTO knowledge VALUES('word:0:35512',1.0);
INSERT INTO knowledge VALUES('word:0:36236',1.0);
INSERT INTO knowledge VALUES('word:0:38462',1.0);
INSERT INTO knowledge VALUES('word:0:42843',1.0);
INSERT INTO knowledge VALUES('word:0:4303',2.0);
INSERT INTO knowledge VALUES('word:0:43436',3.0);
INSERT INTO knowledge VALUES('word:0:43794',1.0);
INSERT INTO knowledge VALUES('word:0:4429',3.0);
INSERT INTO knowledge VALUES('word:0:44417',1.0);
INSERT INTO knowledge VALUES('word:0:44709',1.0);
INSERT INTO knowledge VALUES('word:0:44999',2.0);
INSERT INTO knowledge VALUES('word:0:45150',1.0);
INSERT INTO knowledge VALUES('word:0:45208',2.0);
INSERT INTO knowledge VALUES('word:0:46860',4.0);
INSERT INTO knowledge VALUES('word:0:46890',4.0);
INSERT INTO knowledge VALUES('word:0:50290',1.0);
INSERT INTO knowledge VALUES('word:0:50698',4.0);
INSERT INTO knowledge VALUES('word:0:50998',1.0);
INSERT INTO knowledge VALUES('word:0:51216',3.0);
INSERT INTO knowledge VALUES('word:0:51596',1.0);
INSERT INTO knowledge VALUES('word:0:51639',1.0);
INSERT INTO knowledge VALUES('word:0:52857',3.0);
INSERT INTO knowledge VALUES('word:0:52869',2.0);
INSERT INTO knowledge VALUES('word:0:537',1.0);
INSERT INTO knowledge VALUES('word:0:54599',2.0);
INSERT INTO knowledge VALUES('word:0:54995',1.0);
INSERT INTO knowledge VALUES('word:0:57226',1.0);
INSERT INTO knowledge VALUES('word:0:57574',3.0);
INSERT INTO knowledge VALUES('word:0:57951',3.0);
INSERT INTO knowledge VALUES('word:0:5836',4.0);
INSERT INTO knowledge VALUES('word:0:58388',1.0);
INSERT INTO knowledge VALUES('word:0:58487',1.0);
INSERT INTO knowledge VALUES('word:0:58529',4.0);
INSERT INTO knowledge VALUES('word:0:58960',1.0);
INSERT INTO knowledge VALUES('word:0:60756',2.0);
INSERT INTO knowledge VALUES('word:0:61082',1.0);
INSERT INTO knowledge VALUES('word:0:61411',2.0);
INSERT INTO knowledge VALUES('word:0:61557',3.0);
INSERT INTO knowledge VALUES('word:0:62951',3.0);
INSERT INTO knowledge VALUES('word:0:64340',1.0);
INSERT INTO knowledge VALUES('word:0:7037',1.0);
INSERT INTO knowledge VALUES('word:0:7118',1.0);
INSERT INTO knowledge VALUES('word:0:7855',3.0);
INSERT INTO knowledge VALUES('word:0:8600',1.0);
INSERT INTO knowledge VALUES('word:0:9029',2.0);
INSERT INTO knowledge VALUES('word:0:93',2.0);
INSERT INTO knowledge VALUES('word:0:9496',1.0);
INSERT INTO knowledge VALUES('word:1:10210',0.90692412853240966796);
INSERT INTO knowledge VALUES('word:1:10271',0.44590151309967041015);
INSERT INTO knowledge VALUES('word:1:10875',0.44590151309967041015);
INSERT INTO knowledge VALUES('word:1:12844',2.2091443538665771484);
INSERT INTO knowledge VALUES('word:1:15110',2.2307085990905761718);
INSERT INTO knowledge VALUES('word:1:15167',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:15599',1.7632428407669067382);
INSERT INTO knowledge VALUES('word:1:17902',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:1807',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:19748',1.7632428407669067382);
INSERT INTO knowledge VALUES('word:1:2016',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:21204',1.7848072052001953125);
INSERT INTO knowledge VALUES('word:1:21494',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:21970',1.7848072052001953125);
INSERT INTO knowledge VALUES('word:1:22267',0.44590151309967041015);
INSERT INTO knowledge VALUES('word:1:22734',3.0800142288208007812);
INSERT INTO knowledge VALUES('word:1:23115',2.2307085990905761718);
INSERT INTO knowledge VALUES('word:1:23122',1.7848072052001953125);
INSERT INTO knowledge VALUES('word:1:23740',0.44590151309967041015);
INSERT INTO knowledge VALUES('word:1:23818',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:23859',1.7630412578582763671);
INSERT INTO knowledge VALUES('word:1:24783',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:2504',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:25883',0.90692412853240966796);
INSERT INTO knowledge VALUES('word:1:25899',3.0800142288208007812);
INSERT INTO knowledge VALUES('word:1:27373',0.44590151309967041015);
INSERT INTO knowledge VALUES('word:1:30403',1.7632428407669067382);
INSERT INTO knowledge VALUES('word:1:3083',3.9869384765625);
INSERT INTO knowledge VALUES('word:1:32819',1.7848072052001953125);
INSERT INTO knowledge VALUES('word:1:3287',2.6341123580932617187);
INSERT INTO knowledge VALUES('word:1:33103',2.6341123580932617187);
INSERT INTO knowledge VALUES('word:1:34179',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:352',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:35260',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:35412',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:35512',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:36236',0.44590151309967041015);
INSERT INTO knowledge VALUES('word:1:38462',0.44590151309967041015);
INSERT INTO knowledge VALUES('word:1:42843',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:4303',1.7632428407669067382);
INSERT INTO knowledge VALUES('word:1:43436',2.6341123580932617187);
INSERT INTO knowledge VALUES('word:1:43794',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:4429',2.2307085990905761718);
INSERT INTO knowledge VALUES('word:1:44417',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:44709',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:44999',1.7630412578582763671);
INSERT INTO knowledge VALUES('word:1:45150',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:45208',1.7632428407669067382);
INSERT INTO knowledge VALUES('word:1:46860',3.5410366058349609375);
INSERT INTO knowledge VALUES('word:1:46890',3.0800142288208007812);
INSERT INTO knowledge VALUES('word:1:50290',0.44590151309967041015);
INSERT INTO knowledge VALUES('word:1:50698',3.0800142288208007812);
INSERT INTO knowledge VALUES('word:1:50998',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:51216',2.2091443538665771484);
INSERT INTO knowledge VALUES('word:1:51596',0.44590151309967041015);
INSERT INTO knowledge VALUES('word:1:51639',0.44590151309967041015);
INSERT INTO knowledge VALUES('word:1:52857',2.6341123580932617187);
INSERT INTO knowledge VALUES('word:1:52869',1.7632428407669067382);
INSERT INTO knowledge VALUES('word:1:537',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:54599',1.7632428407669067382);
INSERT INTO knowledge VALUES('word:1:54995',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:57226',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:57574',2.6341123580932617187);
INSERT INTO knowledge VALUES('word:1:57951',2.6341123580932617187);
INSERT INTO knowledge VALUES('word:1:5836',3.0800142288208007812);
INSERT INTO knowledge VALUES('word:1:58388',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:58487',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:58529',3.4902296066284179687);
INSERT INTO knowledge VALUES('word:1:58960',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:60756',1.7632428407669067382);
INSERT INTO knowledge VALUES('word:1:61082',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:61411',1.7630412578582763671);
INSERT INTO knowledge VALUES('word:1:61557',2.6341123580932617187);
INSERT INTO knowledge VALUES('word:1:62951',2.2091443538665771484);
INSERT INTO knowledge VALUES('word:1:64340',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:7037',0.44590151309967041015);
INSERT INTO knowledge VALUES('word:1:7118',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:7855',2.6341123580932617187);
INSERT INTO knowledge VALUES('word:1:8600',0.8561171889305114746);
INSERT INTO knowledge VALUES('word:1:9029',1.7632428407669067382);
INSERT INTO knowledge VALUES('word:1:93',1.3528256416320800781);
INSERT INTO knowledge VALUES('word:1:9496',0.8561171889305114746);
CREATE TABLE seen_text (fingerprint INTEGER PRIMARY KEY);
INSERT INTO seen_text VALUES(-5506045415660442316);
INSERT INTO seen_text VALUES(-5412011610967716357);
INSERT INTO seen_text VALUES(-4497760812184744509);
INSERT INTO seen_text VALUES(-3601112944830739346);
INSERT INTO seen_text VALUES(-2604426842468811065);
INSERT INTO seen_text VALUES(-1530490969577921038);
INSERT INTO seen_text VALUES(-1506910288008339937);
INSERT INTO seen_text VALUES(-1454010670899961858);
INSERT INTO seen_text VALUES(-692903432092214859);
INSERT INTO seen_text VALUES(2108191657502154072);
INSERT INTO seen_text VALUES(3148576842858982163);
INSERT INTO seen_text VALUES(3918712452216121913);
INSERT INTO seen_text VALUES(3983754949165324679);
INSERT INTO seen_text VALUES(5251710877299796735);
INSERT INTO seen_text VALUES(5429065137280956589);
INSERT INTO seen_text VALUES(6333306746165319833);
INSERT INTO seen_text VALUES(6834305488268885822);
INSERT INTO seen_text VALUES(8650910178717466925);
INSERT INTO seen_text VALUES(8785674856655493178);
INSERT INTO seen_text VALUES(9162196602859466544);
CREATE TABLE patterns (pattern TEXT PRIMARY KEY, stale INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO patterns VALUES('http://127.0.0.1:55143/copy',1);
INSERT INTO patterns VALUES('http://127.0.0.1:55143/gone',1);
CREATE INDEX frontier_queue ON frontier (host, charged DESC, priority DESC) WHERE state = 'waiting';
CREATE INDEX frontier_active ON frontier (state) WHERE state = 'active';
CREATE INDEX documents_facets ON documents (id, kept, host, published, score, added_at);
CREATE INDEX documents_canonical ON documents (canonical) WHERE canonical IS NOT NULL;
CREATE INDEX documents_series ON documents (series) WHERE series IS NOT NULL;
CREATE INDEX copies_document ON copies (document_id);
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
PRAGMA writable_schema=OFF;
COMMIT;
