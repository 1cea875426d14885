BEGIN TRANSACTION;
CREATE TABLE calls (
	serial INTEGER NOT NULL, 
	request_id VARCHAR NOT NULL, 
	agent VARCHAR NOT NULL, 
	session VARCHAR, 
	tags VARCHAR DEFAULT '' NOT NULL, 
	kind VARCHAR NOT NULL, 
	search_id BIGINT, 
	role VARCHAR NOT NULL, 
	model VARCHAR NOT NULL, 
	candidate VARCHAR NOT NULL, 
	billed_model VARCHAR NOT NULL, 
	served_model VARCHAR, 
	protocol VARCHAR NOT NULL, 
	streamed BOOLEAN NOT NULL, 
	status INTEGER NOT NULL, 
	outcome VARCHAR NOT NULL, 
	input_tokens BIGINT, 
	output_tokens BIGINT, 
	cache_read_tokens BIGINT, 
	cache_write_tokens BIGINT, 
	cache_write_1h_tokens BIGINT, 
	cache_write_12h_tokens BIGINT, 
	reasoning_tokens BIGINT, 
	parts VARCHAR, 
	cost_nano BIGINT NOT NULL, 
	saved_nano BIGINT NOT NULL, 
	estimated BOOLEAN NOT NULL, 
	started_at DOUBLE NOT NULL, 
	latency_s DOUBLE NOT NULL, 
	first_token_s DOUBLE, 
	content VARCHAR, 
	PRIMARY KEY (serial), 
	UNIQUE (request_id)
);
INSERT INTO "calls" VALUES(1,'7a1f8aa40868f683eb1a5b7c','research','eval-2622f7770dda47cdaff0c893','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821978608274793626e+09,1.07367038726806640625e-02,NULL,NULL);
INSERT INTO "calls" VALUES(2,'b31954b1b45c28dfb68fdc35','research','eval-2622f7770dda47cdaff0c893','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978610459423065e+09,3.31401824951171875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(3,'f590b0309da5602e06597f61','research','eval-3cadbfdd302cbf4f7575ce9b','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978616941595082e+09,6.027698516845703125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(4,'f75e6f4b59ce3e99e7930057','research','eval-8764b2a6284c55843243b789','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821978618023753165e+09,5.689144134521484375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(5,'42a303908e726f9490d9e134','research','eval-c3167fab1705b66c55bfdab5','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821978618292498586e+09,6.032466888427734375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(6,'5d7dd36f6a2a0afd5dca4c25','research','eval-3cadbfdd302cbf4f7575ce9b','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978618739223478e+09,9.71317291259765625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(7,'02ed8611e621e614de3a3222','research','eval-8764b2a6284c55843243b789','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978619554305074e+09,5.6474208831787109375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(8,'85e9656fbe2043ad1784cc23','research','eval-8363d5a29e73edeb5197645f','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821978618333458898e+09,2.397632598876953125e-02,NULL,NULL);
INSERT INTO "calls" VALUES(9,'681738b26b68b5bb2616e15e','research','eval-c3167fab1705b66c55bfdab5','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978619983959199e+09,9.3822479248046875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(10,'04edd17cd3f91e87986ad003','research','eval-8363d5a29e73edeb5197645f','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.7982197862147343159e+09,4.59957122802734375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(11,'3225535048978ce8471bf9eb','research','eval-5133e493b4ccac5ac799deb0','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821978625902700421e+09,8.540630340576171875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(12,'2bb32263b3401d56140e1724','research','eval-ac9614765c95b75ba9e5c50f','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978628583455084e+09,1.1536121368408203125e-02,NULL,NULL);
INSERT INTO "calls" VALUES(13,'004f8d0409e1fd8c0ab616d9','research','eval-5133e493b4ccac5ac799deb0','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978628909564016e+09,8.571624755859375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(14,'8f8603ebe0675fc0b400a72f','research','eval-865f35f7dd13d810d433fc97','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978629570770262e+09,4.3981075286865234375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(15,'33f5ce1c1600a553a6308822','research','eval-0f166dcd25b145623228bd09','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978629696464539e+09,1.4789581298828125e-02,NULL,NULL);
INSERT INTO "calls" VALUES(16,'54f74896c17c0f39dbbcf5ad','research','eval-865f35f7dd13d810d433fc97','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978631564712526e+09,7.2214603424072265625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(17,'4f9cba16e5766d9763d7e597','research','eval-0f166dcd25b145623228bd09','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978632099914547e+09,4.297733306884765625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(18,'65b21e71eaa7c8676b99a1ac','research','eval-ac9614765c95b75ba9e5c50f','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978631690835952e+09,1.39200687408447265625e-02,NULL,NULL);
INSERT INTO "calls" VALUES(19,'9e7476cbee616668764bc016','research','eval-4dcf25e6a06500831a0e368a','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978632898283006e+09,6.1013698577880859375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(20,'62d4b645c6195bad114e8f8d','research','eval-4dcf25e6a06500831a0e368a','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978633915209771e+09,2.255916595458984375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(21,'8ff8b7a4ecf2384baea16847','research','open','','live',NULL,'solver','large','6d4428728e6dcdef7b974f34','large','m','chat',1,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978670521640778e+09,3.3931732177734375e-03,3.214359283447265625e-03,NULL);
INSERT INTO "calls" VALUES(22,'ac77e5f72984b0e103164fa2','research','user-0','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978671255326273e+09,1.2414455413818359375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(23,'57c6a73bc704aff9c652327d','research','user-1','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821978685969424251e+09,1.8024444580078125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(24,'000c656c323f82808f8d2892','research','user-2','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978698536467551e+09,1.6052722930908203125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(25,'eed7206a632868f3c304d67c','research','user-3','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821978711733794216e+09,1.38950347900390625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(26,'3ffb08ea21fb648937a48a52','research','user-4','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978724133229254e+09,1.32274627685546875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(27,'8ad40e2a985ce323d015b5ef','research','user-5','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821978736804795264e+09,1.346588134765625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(28,'089df50d47052eabf874d946','research','user-6','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978749302911759e+09,1.50585174560546875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(29,'3fe7cf8d230fb7e34ce8ec9d','research','user-7','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978762104392056e+09,1.6438961029052734375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(30,'63910b99b8b03180074f39d7','research','user-8','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821978776570916172e+09,1.3625621795654296875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(31,'1b570bd74c6b21c443768ed3','research','user-9','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978789292955406e+09,1.6720294952392578125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(32,'9e46e6554e6bea029344d0e0','research','user-10','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821978802776217456e+09,7.956981658935546875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(33,'9070e6e8000162bd9d3fc6c9','research','user-11','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821978818069863319e+09,1.4555454254150390625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(34,'4f1ac610b29ef7179ce49c59','research','user-12','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821978830779576302e+09,1.4350414276123046875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(35,'0d150cfe5ac8217fc219d6f7','research','user-13','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821978844624638564e+09,2.007961273193359375e-03,NULL,NULL);
CREATE TABLE erasures (
	serial INTEGER NOT NULL, 
	agent VARCHAR NOT NULL, 
	session VARCHAR NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (serial)
);
CREATE TABLE events (
	serial INTEGER NOT NULL, 
	agent VARCHAR NOT NULL, 
	at DOUBLE NOT NULL, 
	kind VARCHAR NOT NULL, 
	detail VARCHAR NOT NULL, 
	PRIMARY KEY (serial)
);
INSERT INTO "events" VALUES(1,'research',1.7982197840349836349e+09,'search_started','{"message": "Search 1 started (first start), with up to $5.", "search": 1, "reasons": ["first_start"], "budget_usd": 5.0}');
INSERT INTO "events" VALUES(2,'research',1.79821978642904853817e+09,'search_finished','{"message": "Search 1 finished. The champion is still the best: planner=large, solver=large, scoring 99.0% at $0.012 a session. It ran 10 trials for $0.093 and reused 0.", "search": 1, "best": {"planner": "large", "solver": "large"}, "estimate": {"score": 0.9899209916798072, "cost_usd": 0.012, "latency_s": 0.01605224609375}, "comparison": null, "stop_reason": "settled", "trials": 10, "reused": 0, "failed": 0, "unmeasured": 0, "spent_usd": 0.093, "problem": null, "contenders": [], "shifts": [], "segments": {}}');
INSERT INTO "events" VALUES(3,'research',1.79821978822786784175e+09,'canary_started','{"message": "planner=small, solver=large is tested against the champion in live traffic. Exploration puts it at 92.9%, and its gain at +85.8 points.", "combo": {"planner": "small", "solver": "large"}, "comparison": null, "purpose": "live", "alpha": 0.025}');
CREATE TABLE lineups (
	id VARCHAR NOT NULL, 
	candidates VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "lineups" VALUES('e6c5aa1ebd01542d20c3738a','{"planner": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "small", "name": "small", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "0.3", "cache_write_12h": "0.3", "cache_write_1h": "0.3", "input": "0.3", "output": "1.5"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "solver": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}}');
INSERT INTO "lineups" VALUES('94ccaa3dfae8c0419699a562','{"planner": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "solver": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}}');
CREATE TABLE notes (
	name VARCHAR NOT NULL, 
	at DOUBLE NOT NULL, 
	value VARCHAR NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "notes" VALUES('config',1.79821978651101136207e+09,'{"configs":["bddc7608b01c0756b5f14434","0ae589d921b2701f519d14bc"],"questions":0,"is_answered":true}');
CREATE TABLE plans (
	agent VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	"plan" VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	PRIMARY KEY (agent)
);
INSERT INTO "plans" VALUES('research',12,'{"champion":{"planner":"large","solver":"large"},"shares":[{"combo":{"planner":"small","solver":"large"},"share":0.5,"reason":"canary"}],"evicted":{},"version":12,"segments":{}}','{"champion":{"planner":"large","solver":"large"},"former":[],"first_champion":{"planner":"large","solver":"large"},"challenge":{"combo":{"planner":"small","solver":"large"},"arm":"cfe4c5959f086d0cf92ece55","stage":"canary","since":1798219788.2278678,"comparison":null,"purpose":"live","duel":{"alpha":0.025,"cursor":[1798219788.3042998,24],"challenger":{"sessions":0,"score":{"count":0.0,"total":0.0,"squares":0.0},"cost_usd":{"count":0.0,"total":0.0,"squares":0.0},"latency_s":{"count":0.0,"total":0.0,"squares":0.0},"penalty":{"count":0.0,"total":0.0,"squares":0.0},"errors":{"count":0.0,"total":0.0,"squares":0.0},"unpaired":{"count":0.0,"total":0.0,"squares":0.0},"zeros_owed":0.0},"champion":{"sessions":1,"score":{"count":1.0,"total":0.0,"squares":0.0},"cost_usd":{"count":0.0,"total":0.0,"squares":0.0},"latency_s":{"count":0.0,"total":0.0,"squares":0.0},"penalty":{"count":0.0,"total":0.0,"squares":0.0},"errors":{"count":0.0,"total":0.0,"squares":0.0},"unpaired":{"count":1.0,"total":0.0,"squares":0.0},"zeros_owed":0.0},"gains":{"moments":{"count":0.0,"total":0.0,"squares":0.0},"weights":{}},"scored":{"count":1.0,"total":1.0,"squares":1.0},"unmatched":0,"looks_back":false,"waiting":[]}},"frozen":false,"seen":{"roles":{"planner":["large","small"],"solver":["large"]},"identities":{"large":"6d4428728e6dcdef7b974f34","small":"d81d186f7f83a4ee39595d29"},"prices":{"large":{"input":3.0,"output":15.0,"cache_read":0.3,"cache_write":3.75,"cache_write_1h":3.75,"cache_write_12h":3.75},"small":{"input":0.3,"output":1.5,"cache_read":0.3,"cache_write":0.3,"cache_write_1h":0.3,"cache_write_12h":0.3},"all models":{"digest":"fc264705aefef76e2cd20162"}},"version":"","objective":{"tolerance":0.01},"eval_set":null,"harness":"35ad62babf954324e093483c","rubric":""},"due":[],"search":null,"searches":1,"retry":null,"problem":null,"barred":[],"evicted":{},"sighted":{},"recheck_due":false,"searched_at":1798219786.4290485,"rechecked_at":1798219786.4290485,"capped_until":0.0,"contenders":[],"stale":{},"regressions":{},"live":{"pace":{"source":"feedback","has_scores":true,"wait_s":0,"longest_s":3600,"takes_s":0.019106626510620117},"scored_share":1.0,"starved":false,"over_budget":false,"since":0.0,"survey":{"evidence":16,"weights":[[{"planner":"small","solver":"large"},1.0]],"leader":{"combo":{"planner":"small","solver":"large"},"score":0.9326167453361189,"cost_usd":0.0006164238437626544,"latency_s":0.0024296725589886326,"gain":0.8745243657788779,"bar":-0.1,"chance":1.0},"challenger":{"combo":{"planner":"small","solver":"large"},"score":0.9326167453361189,"cost_usd":0.0006164238437626544,"latency_s":0.0024296725589886326,"gain":0.8745243657788779,"bar":-0.1,"chance":1.0},"prospect":{"combo":{"planner":"small","solver":"large"},"score":0.9326167453361189,"cost_usd":0.0006164238437626544,"latency_s":0.0024296725589886326,"gain":0.8745243657788779,"bar":-0.1,"chance":1.0},"score_variance":0.0625,"out_of_reach":false},"next_survey_at":1798219788.4330904,"watch":{"arm":"98f16a11f9bbbe8b53421c3c","usage_cursor":[1798219788.3042998,24],"score_cursor":[1798219788.3042998,24],"series":{"errors":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798219786.7104487,"values":{"count":7.0,"total":0.0,"squares":0.0}}]},"cost":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798219786.7104487,"values":{"count":7.0,"total":0.041999999999999996,"squares":0.000252}}]},"log cost":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798219786.7104487,"values":{"count":7.0,"total":-35.810804098823326,"squares":183.20195574347167}}]},"latency":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798219786.7104487,"values":{"count":7.0,"total":0.01042628288269043,"squares":0.000015692754288920696}}]},"log latency":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798219786.7104487,"values":{"count":7.0,"total":-9.66248043184894,"squares":13.337649450631657}}]},"quality":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798219786.7104487,"values":{"count":7.0,"total":0.0,"squares":0.0}}]}},"repriced_at":0.0},"serves_since":1798219784.0349836,"tests":1,"given_up":0.0,"resting":{},"outvoted":[],"repricing":[],"unfit":[],"forgiven_at":0.0},"segments":{},"segment_search":null}');
CREATE TABLE rolecast_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT rolecast_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "rolecast_version" VALUES('v001');
CREATE TABLE searches (
	id INTEGER NOT NULL, 
	agent VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	budget_nano BIGINT NOT NULL, 
	spent_nano BIGINT NOT NULL, 
	started_at DOUBLE NOT NULL, 
	finished_at DOUBLE, 
	outcome VARCHAR, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_searches_agent_number UNIQUE (agent, number)
);
INSERT INTO "searches" VALUES(1,'research',1,5000000000,93000000,1.79821978412042927748e+09,1.79821978638030123705e+09,'{"terms":"efef239304fc1d1ab21735ef","findings":{"best":{"planner":"large","solver":"large"},"estimate":{"score":0.9899209916798072,"cost_usd":0.012,"latency_s":0.01605224609375},"comparison":null,"stop_reason":"settled","trials":10,"reused":0,"failed":0,"unmeasured":0,"spent_usd":0.093,"problem":null,"contenders":[],"shifts":[],"segments":{}}}');
CREATE TABLE served (
	agent VARCHAR NOT NULL, 
	combo VARCHAR NOT NULL, 
	sessions BIGINT NOT NULL, 
	cost_nano BIGINT NOT NULL, 
	PRIMARY KEY (agent, combo)
);
INSERT INTO "served" VALUES('research','{"planner":"large","solver":"large"}',7,42000000);
INSERT INTO "served" VALUES('research','{"planner":"small","solver":"large"}',8,10200000);
CREATE TABLE sessions (
	serial INTEGER NOT NULL, 
	agent VARCHAR NOT NULL, 
	session VARCHAR NOT NULL, 
	tags VARCHAR DEFAULT '' NOT NULL, 
	combo VARCHAR NOT NULL, 
	lineup VARCHAR NOT NULL, 
	reason VARCHAR NOT NULL, 
	moves INTEGER NOT NULL, 
	assigned_combo VARCHAR NOT NULL, 
	assigned_reason VARCHAR NOT NULL, 
	arm VARCHAR NOT NULL, 
	segment VARCHAR, 
	plan_version INTEGER NOT NULL, 
	probability DOUBLE NOT NULL, 
	counted BOOLEAN NOT NULL, 
	search_id BIGINT, 
	key_hash VARCHAR, 
	created_at DOUBLE NOT NULL, 
	pinned_at DOUBLE NOT NULL, 
	moved_at DOUBLE, 
	last_seen_at DOUBLE NOT NULL, 
	seen_by_sweep DOUBLE DEFAULT '0' NOT NULL, 
	ended_at DOUBLE, 
	calls INTEGER NOT NULL, 
	calls_begun INTEGER NOT NULL, 
	errors INTEGER NOT NULL, 
	failed BOOLEAN NOT NULL, 
	cost_nano BIGINT NOT NULL, 
	repricing_nano BIGINT NOT NULL, 
	latency_s DOUBLE NOT NULL, 
	feedback_score DOUBLE, 
	feedback_at DOUBLE, 
	judge_state VARCHAR, 
	judge_attempts INTEGER NOT NULL, 
	judge_score DOUBLE, 
	judge_at DOUBLE, 
	judge_reason VARCHAR, 
	judge_rubric VARCHAR, 
	PRIMARY KEY (serial), 
	CONSTRAINT uq_sessions_agent_session UNIQUE (agent, session)
);
INSERT INTO "sessions" VALUES(1,'research','eval-2622f7770dda47cdaff0c893','','{"planner":"small","solver":"large"}','e6c5aa1ebd01542d20c3738a','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'d45ef96c3fdd20316d248b74074e416fb0b4270614905ad1289526188010a7fb',1.79821978601688981054e+09,1.79821978601688981054e+09,NULL,1.7982197861079082489e+09,0.0,1.79821978611562395102e+09,2,2,0,0,6600000,0,1.40507221221923828125e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(2,'research','eval-3cadbfdd302cbf4f7575ce9b','','{"planner":"large","solver":"large"}','94ccaa3dfae8c0419699a562','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'e32708b5c019570404c5824ed1ace02bbcd7541b70a75d035a14e0aa96204d0a',1.79821978614970850941e+09,1.79821978614970850941e+09,NULL,1.79821978619710540767e+09,0.0,1.79821978620314335819e+09,2,2,0,0,12000000,0,1.5740871429443359375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(3,'research','eval-8764b2a6284c55843243b789','','{"planner":"small","solver":"large"}','e6c5aa1ebd01542d20c3738a','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'5c0999f2ed35263af46e9b78e7b95c9f2c053182bd27d0149f0124904d63d1e3',1.79821978614998245239e+09,1.79821978614998245239e+09,NULL,1.79821978620119047164e+09,0.0,1.79821978620980453492e+09,2,2,0,0,6600000,0,1.13365650177001953125e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(4,'research','eval-c3167fab1705b66c55bfdab5','','{"planner":"small","solver":"large"}','e6c5aa1ebd01542d20c3738a','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'a0c7ddc7972000ca6dc15caf3a1ac6fd036f1735ac3cb888d9fe294c36a519f6',1.79821978615225172041e+09,1.79821978615225172041e+09,NULL,1.79821978620922183988e+09,0.0,1.79821978621849179261e+09,2,2,0,0,6600000,0,1.5414714813232421875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(5,'research','eval-8363d5a29e73edeb5197645f','','{"planner":"small","solver":"large"}','e6c5aa1ebd01542d20c3738a','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'0a1d38f3c89c8ed852d93825eb6a1206b0c904be55e0c391e7873617f25d2574',1798219786.15232,1798219786.15232,NULL,1.79821978621933388714e+09,0.0,1.79821978623047089578e+09,2,2,0,0,6600000,0,2.8575897216796875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(6,'research','eval-5133e493b4ccac5ac799deb0','','{"planner":"small","solver":"large"}','e6c5aa1ebd01542d20c3738a','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'8a0512dd975696214c518116a8e7b285f4027f9de579e35ed3c73178868f7678',1.79821978622813630102e+09,1.79821978622813630102e+09,NULL,1.79821978629766726491e+09,0.0,1.79821978631000590326e+09,2,2,0,0,6600000,0,1.7112255096435546875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(7,'research','eval-ac9614765c95b75ba9e5c50f','','{"planner":"large","solver":"large"}','94ccaa3dfae8c0419699a562','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'99f70bdf099eb10d4a3853123fe8a4b410f57f9080bb7cd3f6fb36653acdef61',1.79821978627163696286e+09,1.79821978627163696286e+09,NULL,1.79821978633082842826e+09,0.0,1.79821978633813166614e+09,2,2,0,0,12000000,0,2.54561901092529296875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(8,'research','eval-865f35f7dd13d810d433fc97','','{"planner":"large","solver":"large"}','94ccaa3dfae8c0419699a562','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'736d73799cbfc100038f99132035b4e4e25eb21e64b5739e95368182f3b99ec2',1.79821978627193880084e+09,1.79821978627193880084e+09,NULL,1.79821978632286858554e+09,0.0,1.79821978633245348928e+09,2,2,0,0,12000000,0,1.161956787109375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(9,'research','eval-0f166dcd25b145623228bd09','','{"planner":"large","solver":"large"}','94ccaa3dfae8c0419699a562','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'2fe095098c1ce3c5b7325c7f1a3c2113be6260a87085570c223311d4dcb9062d',1.79821978627236676211e+09,1.79821978627236676211e+09,NULL,1.79821978632529687878e+09,0.0,1.79821978633272790909e+09,2,2,0,0,12000000,0,1.9087314605712890625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(10,'research','eval-4dcf25e6a06500831a0e368a','','{"planner":"large","solver":"large"}','94ccaa3dfae8c0419699a562','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'f8202e95b5aaeea3bfb79dffa26375ae076f19f4c7015b86c9359143e72d692d',1.79821978632300305371e+09,1.79821978632300305371e+09,NULL,1.79821978634140801434e+09,0.0,1.79821978634869551662e+09,2,2,0,0,12000000,0,0.00835728645324707,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(11,'research','open','','{"planner":"small","solver":"large"}','e6c5aa1ebd01542d20c3738a','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,3,0.5,1,NULL,NULL,1.79821978669965243336e+09,1.79821978669965243336e+09,NULL,1.79821978670860958098e+09,0.0,NULL,1,0,0,0,6000000,0,3.3931732177734375e-03,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(12,'research','user-0','','{"planner":"large","solver":"large"}','94ccaa3dfae8c0419699a562','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,3,0.5,1,NULL,NULL,1.79821978671044874187e+09,1.79821978671044874187e+09,NULL,1.7982197867137947083e+09,0.0,1.79821978672780752187e+09,1,0,0,0,6000000,0,1.2414455413818359375e-03,0.0,1.7982197867179858684e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(13,'research','user-1','','{"planner":"small","solver":"large"}','e6c5aa1ebd01542d20c3738a','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,4,0.5,1,NULL,NULL,1.7982197868533930778e+09,1.7982197868533930778e+09,NULL,1.79821978686149668699e+09,0.0,1.79821978687030410767e+09,1,0,0,0,600000,0,1.8024444580078125e-03,1.0,1.79821978686439418789e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(14,'research','user-2','','{"planner":"large","solver":"large"}','94ccaa3dfae8c0419699a562','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,4,0.5,1,NULL,NULL,1.79821978698356652257e+09,1.79821978698356652257e+09,NULL,1798219786.98697,0.0,1.7982197869960427284e+09,1,0,0,0,6000000,0,1.6052722930908203125e-03,0.0,1.7982197869902634621e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(15,'research','user-3','','{"planner":"small","solver":"large"}','e6c5aa1ebd01542d20c3738a','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,5,0.5,1,NULL,NULL,1.79821978711592698097e+09,1.79821978711592698097e+09,NULL,1.79821978711872744556e+09,0.0,1.79821978712688708302e+09,1,0,0,0,600000,0,1.38950347900390625e-03,1.0,1.79821978712186193467e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(16,'research','user-4','','{"planner":"large","solver":"large"}','94ccaa3dfae8c0419699a562','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,6,0.5,1,NULL,NULL,1.79821978724034500125e+09,1.79821978724034500125e+09,NULL,1.79821978724265503883e+09,0.0,1.79821978725121140482e+09,1,0,0,0,6000000,0,1.32274627685546875e-03,0.0,1.79821978724710869793e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(17,'research','user-5','','{"planner":"small","solver":"large"}','e6c5aa1ebd01542d20c3738a','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,6,0.5,1,NULL,NULL,1.79821978736666893963e+09,1.79821978736666893963e+09,NULL,1.79821978736939454071e+09,0.0,1.79821978737744665147e+09,1,0,0,0,600000,0,1.346588134765625e-03,1.0,1.79821978737251710889e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(18,'research','user-6','','{"planner":"large","solver":"large"}','94ccaa3dfae8c0419699a562','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,7,0.5,1,NULL,NULL,1.79821978749134135243e+09,1.79821978749134135243e+09,NULL,1.79821978749453496937e+09,0.0,1.7982197875022306442e+09,1,0,0,0,6000000,0,1.50585174560546875e-03,0.0,1.79821978749738717079e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(19,'research','user-7','','{"planner":"large","solver":"large"}','94ccaa3dfae8c0419699a562','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,7,0.5,1,NULL,NULL,1.79821978761777615547e+09,1.79821978761777615547e+09,NULL,1.79821978762268781665e+09,0.0,1.7982197876368827819e+09,1,0,0,0,6000000,0,1.6438961029052734375e-03,0.0,1.79821978762613844866e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(20,'research','user-8','','{"planner":"small","solver":"large"}','e6c5aa1ebd01542d20c3738a','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,8,0.5,1,NULL,NULL,1.79821978776421642306e+09,1.79821978776421642306e+09,NULL,1.79821978776707172391e+09,0.0,1.79821978777444243429e+09,1,0,0,0,600000,0,1.3625621795654296875e-03,1.0,1.79821978776979756351e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(21,'research','user-9','','{"planner":"large","solver":"large"}','94ccaa3dfae8c0419699a562','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,9,0.5,1,NULL,NULL,1.79821978789115977286e+09,1.79821978789115977286e+09,NULL,1.7982197878946015835e+09,0.0,1.79821978790506148337e+09,1,0,0,0,6000000,0,1.6720294952392578125e-03,0.0,1.79821978789873456955e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(22,'research','user-10','','{"planner":"small","solver":"large"}','e6c5aa1ebd01542d20c3738a','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,9,0.5,1,NULL,NULL,1.79821978802453327174e+09,1.79821978802453327174e+09,NULL,1.79821978803571915625e+09,0.0,1.79821978805469560617e+09,1,0,0,0,600000,0,7.956981658935546875e-03,1.0,1.79821978804372119902e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(23,'research','user-11','','{"planner":"small","solver":"large"}','e6c5aa1ebd01542d20c3738a','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,10,0.5,1,NULL,NULL,1.79821978817912364002e+09,1.79821978817912364002e+09,NULL,1.79821978818215417864e+09,0.0,1.79821978818898463251e+09,1,0,0,0,600000,0,1.4555454254150390625e-03,1.0,1.79821978818471193313e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(24,'research','user-12','','{"planner":"large","solver":"large"}','94ccaa3dfae8c0419699a562','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,11,0.5,1,NULL,NULL,1.79821978830429983139e+09,1.79821978830429983139e+09,NULL,1.79821978830923080447e+09,0.0,1.79821978832221198081e+09,1,0,0,0,6000000,0,1.4350414276123046875e-03,0.0,1.79821978831544041638e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(25,'research','user-13','','{"planner":"small","solver":"large"}','e6c5aa1ebd01542d20c3738a','canary',0,'{"planner":"small","solver":"large"}','canary','cfe4c5959f086d0cf92ece55',NULL,11,0.5,1,NULL,NULL,1.79821978844477486612e+09,1.79821978844477486612e+09,NULL,1.7982197884482543468e+09,0.0,1.79821978846079111096e+09,1,0,0,0,600000,0,2.007961273193359375e-03,1.0,1.79821978845142245286e+09,NULL,0,NULL,NULL,NULL,NULL);
CREATE TABLE sightings (
	agent VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	subject VARCHAR NOT NULL, 
	scope VARCHAR NOT NULL, 
	value VARCHAR NOT NULL, 
	first_at DOUBLE NOT NULL, 
	PRIMARY KEY (agent, kind, subject, scope, value)
);
INSERT INTO "sightings" VALUES('research','served_model','large','6d4428728e6dcdef7b974f34 stream','m',1.79821978670521640778e+09);
INSERT INTO "sightings" VALUES('research','served_model','large','6d4428728e6dcdef7b974f34 whole','large',1.79821978671255326273e+09);
INSERT INTO "sightings" VALUES('research','served_model','small','d81d186f7f83a4ee39595d29 whole','small',1.79821978685969424251e+09);
CREATE TABLE spend (
	agent VARCHAR NOT NULL, 
	day INTEGER NOT NULL, 
	kind VARCHAR NOT NULL, 
	model VARCHAR NOT NULL, 
	calls BIGINT NOT NULL, 
	cost_nano BIGINT NOT NULL, 
	prompt_tokens BIGINT NOT NULL, 
	cache_read_tokens BIGINT NOT NULL, 
	saved_nano BIGINT NOT NULL, 
	PRIMARY KEY (agent, day, kind, model)
);
INSERT INTO "spend" VALUES('research',20812,'eval','small',5,3000000,5000,0,0);
INSERT INTO "spend" VALUES('research',20812,'eval','large',15,90000000,15000,0,0);
INSERT INTO "spend" VALUES('research',20812,'live','large',8,48000000,8000,0,0);
INSERT INTO "spend" VALUES('research',20812,'live','small',7,4200000,7000,0,0);
CREATE TABLE tagged_spend (
	agent VARCHAR NOT NULL, 
	day INTEGER NOT NULL, 
	tags VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	model VARCHAR NOT NULL, 
	cost_nano BIGINT NOT NULL, 
	PRIMARY KEY (agent, day, tags, kind, model)
);
CREATE TABLE trials (
	serial INTEGER NOT NULL, 
	agent VARCHAR NOT NULL, 
	arm VARCHAR NOT NULL, 
	combo VARCHAR NOT NULL, 
	item VARCHAR NOT NULL, 
	item_hash VARCHAR NOT NULL, 
	repeat INTEGER NOT NULL, 
	search_id BIGINT NOT NULL, 
	session VARCHAR NOT NULL, 
	status VARCHAR NOT NULL, 
	output VARCHAR NOT NULL, 
	score DOUBLE, 
	reason VARCHAR, 
	scorer_hash VARCHAR NOT NULL, 
	usage VARCHAR NOT NULL, 
	cost_nano BIGINT NOT NULL, 
	latency_s DOUBLE NOT NULL, 
	finished_at DOUBLE NOT NULL, 
	PRIMARY KEY (serial), 
	CONSTRAINT uq_trials_cell UNIQUE (agent, arm, item_hash, repeat)
);
INSERT INTO "trials" VALUES(1,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','4','584a1a2a5a2a8a0f5a7f7a89',0,1,'eval-2622f7770dda47cdaff0c893','answered','"no idea"',0.0,NULL,'7043a665669c84b63b42fff7','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.40507221221923828125e-02,1.79821978613698911673e+09);
INSERT INTO "trials" VALUES(2,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','4','584a1a2a5a2a8a0f5a7f7a89',0,1,'eval-3cadbfdd302cbf4f7575ce9b','answered','"answer 4"',1.0,NULL,'7043a665669c84b63b42fff7','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.5740871429443359375e-02,1.79821978621502494809e+09);
INSERT INTO "trials" VALUES(3,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','0','eec854f714c606728d8adc3f',0,1,'eval-8764b2a6284c55843243b789','answered','"no idea"',0.0,NULL,'bf710909a7a55204426c2f10','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.13365650177001953125e-02,1.79821978622387838365e+09);
INSERT INTO "trials" VALUES(4,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','1','c8c6ac7dde31e6485c6808f1',0,1,'eval-c3167fab1705b66c55bfdab5','answered','"no idea"',0.0,NULL,'10a05eae026359d6321551a5','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.5414714813232421875e-02,1.79821978622918319697e+09);
INSERT INTO "trials" VALUES(5,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','5','fec1fa122d37361441953071',0,1,'eval-8363d5a29e73edeb5197645f','answered','"no idea"',0.0,NULL,'3dc3180a3a8952ba73214e03','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,2.8575897216796875e-02,1.79821978624593400951e+09);
INSERT INTO "trials" VALUES(6,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','2','21a0af70f90e585a1688fc0d',0,1,'eval-5133e493b4ccac5ac799deb0','answered','"no idea"',0.0,NULL,'d05824f7ae94b3e6f92de061','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.7112255096435546875e-02,1.79821978631717681882e+09);
INSERT INTO "trials" VALUES(7,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','1','c8c6ac7dde31e6485c6808f1',0,1,'eval-865f35f7dd13d810d433fc97','answered','"answer 1"',1.0,NULL,'10a05eae026359d6321551a5','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.161956787109375e-02,1.79821978634896922108e+09);
INSERT INTO "trials" VALUES(8,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','5','fec1fa122d37361441953071',0,1,'eval-0f166dcd25b145623228bd09','answered','"answer 5"',1.0,NULL,'3dc3180a3a8952ba73214e03','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.9087314605712890625e-02,1.79821978635128855708e+09);
INSERT INTO "trials" VALUES(9,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','0','eec854f714c606728d8adc3f',0,1,'eval-ac9614765c95b75ba9e5c50f','answered','"answer 0"',1.0,NULL,'bf710909a7a55204426c2f10','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,2.54561901092529296875e-02,1.79821978635320401185e+09);
INSERT INTO "trials" VALUES(10,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','2','21a0af70f90e585a1688fc0d',0,1,'eval-4dcf25e6a06500831a0e368a','answered','"answer 2"',1.0,NULL,'d05824f7ae94b3e6f92de061','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,0.00835728645324707,1.79821978635478162762e+09);
CREATE INDEX ix_calls_content ON calls (started_at) WHERE content IS NOT NULL;
CREATE INDEX ix_calls_session ON calls (agent, session);
CREATE INDEX ix_erasures_at ON erasures (at);
CREATE INDEX ix_events_agent ON events (agent, serial);
CREATE INDEX ix_sessions_assigned ON sessions (agent, assigned_reason, created_at, serial);
CREATE INDEX ix_sessions_feedback ON sessions (agent, feedback_at);
CREATE INDEX ix_sessions_judge ON sessions (agent, judge_state, serial);
CREATE INDEX ix_sessions_moved ON sessions (moved_at) WHERE moved_at IS NOT NULL;
CREATE INDEX ix_sessions_reason ON sessions (judge_at) WHERE judge_reason IS NOT NULL;
CREATE INDEX ix_sessions_segment ON sessions (agent, segment, assigned_reason, created_at, serial) WHERE segment IS NOT NULL;
CREATE INDEX ix_sessions_sweep ON sessions (agent, seen_by_sweep);
CREATE INDEX ix_trials_search ON trials (search_id);
CREATE INDEX ix_trials_session ON trials (agent, session);
COMMIT;
