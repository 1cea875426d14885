BEGIN TRANSACTION;
CREATE TABLE calls (
	serial INTEGER NOT NULL, 
	request_id VARCHAR NOT NULL, 
	agent VARCHAR NOT NULL, 
	session VARCHAR, 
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
INSERT INTO "calls" VALUES(1,'e7c743447369d58e7f74886a','research','eval-543383087b0720737df64bd4','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819115427852535245e+09,7.3935985565185546875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(2,'665ea32d6373edc05d9f3291','research','eval-543383087b0720737df64bd4','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115429634284971e+09,2.4735927581787109375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(3,'0d30f58c53e76fcfa5518779','research','eval-b440b98fd0406fdb453b169d','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819115434181189534e+09,5.0938129425048828125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(4,'ce307244d50239afee010a15','research','eval-aef1668168f25260eaab4291','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115434186983107e+09,9.158611297607421875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(5,'8a234b7d8c52dfd4f2a10aa4','research','eval-5e861654ab6652fc5a336b45','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.798191154341905117e+09,0.00961446762084961,NULL,NULL);
INSERT INTO "calls" VALUES(6,'d7b0b4f3376969120e5327ad','research','eval-ce19fcbc6e5b7acf2ae795e2','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1798191154.34417,7.52735137939453125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(7,'36fe9837ffa527b702cb8889','research','eval-b440b98fd0406fdb453b169d','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115435674786564e+09,4.43935394287109375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(8,'904e61c2400f4f5c77e45a9c','research','eval-aef1668168f25260eaab4291','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115436293625832e+09,0.00456690788269043,NULL,NULL);
INSERT INTO "calls" VALUES(9,'bc7f9fb203c8f0145625a93b','research','eval-5e861654ab6652fc5a336b45','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115436388778693e+09,6.56414031982421875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(10,'e8ca0603707317c1c785c2fe','research','eval-ce19fcbc6e5b7acf2ae795e2','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115436395597458e+09,8.539676666259765625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(11,'a0a5b77894af5da77448720c','research','eval-edad7d9a405d20067050393c','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819115441793417929e+09,8.2149505615234375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(12,'3593fa987f96df1240ced650','research','eval-e8e2e2eb55569a4263d89222','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115442305493355e+09,6.7722797393798828125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(13,'2001e2ed9e57c929a799ca39','research','eval-97acd99d99091d38cabd9a62','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1798191154.42941,8.6078643798828125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(14,'1a28e361826862b764e627fa','research','eval-4bf0c980e6ef89f2d4ac4b47','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115442954802512e+09,8.6438655853271484375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(15,'66bb3ba9cba9c1d749d7da1b','research','eval-edad7d9a405d20067050393c','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115443892478946e+09,1.03323459625244140625e-02,NULL,NULL);
INSERT INTO "calls" VALUES(16,'92ae4e7a2e353056b0294a5e','research','eval-e8e2e2eb55569a4263d89222','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115444453501702e+09,4.858493804931640625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(17,'40380be5fc192e59a63ca1bb','research','eval-97acd99d99091d38cabd9a62','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115444460797311e+09,4.857540130615234375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(18,'450450e249087f8aee0e3d04','research','eval-4bf0c980e6ef89f2d4ac4b47','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.7981911544469532967e+09,0.00570368766784668,NULL,NULL);
INSERT INTO "calls" VALUES(19,'5f448a18c80cb7feb2c253c0','research','eval-45a3a9d494bcaf7841b771de','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115449328517913e+09,1.15406513214111328125e-02,NULL,NULL);
INSERT INTO "calls" VALUES(20,'380e01998c49feb1fd7bfe7d','research','eval-45a3a9d494bcaf7841b771de','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115451258444791e+09,2.9184818267822265625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(21,'96410528ca5ceb447c83b155','research','open','live',NULL,'solver','large','7edaf020afc2746c3b95c528','large','m','chat',1,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115480039095874e+09,2.368927001953125e-03,1.91783905029296875e-03,NULL);
INSERT INTO "calls" VALUES(22,'bf104a8aff4c2bd20420c9f7','research','user-0','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115480500316614e+09,6.983280181884765625e-04,NULL,NULL);
INSERT INTO "calls" VALUES(23,'b5cd8c517b37de63c1e7c09b','research','user-1','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819115493092823027e+09,1.7378330230712890625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(24,'24f96fbd0fc2ab716071c51e','research','user-2','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115506354045867e+09,1.39522552490234375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(25,'966c404904f799fd0a583ccf','research','user-3','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819115519434046751e+09,2.556324005126953125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(26,'dedc61c375e31426ae028c54','research','user-4','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115531903862955e+09,1.6806125640869140625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(27,'758334885c11254809d2771d','research','user-5','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819115545222687722e+09,1.644134521484375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(28,'1a1f23d3f69809cd049c7fa8','research','user-6','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115557590627671e+09,1.7325878143310546875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(29,'2d5346f0dd7ecfb5a21595d5','research','user-7','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115571910429006e+09,1.3730525970458984375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(30,'f1558c8406654dda28c2b33b','research','user-8','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819115584200406071e+09,1.368999481201171875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(31,'912c0a05ba940e4c3e0f71fd','research','user-9','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115597161865234e+09,1.5079975128173828125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(32,'a49d6caf86b74636340066f9','research','user-10','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115610321044926e+09,1.2838840484619140625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(33,'60a6ac814bbfa8e733dfc376','research','user-11','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115622156691551e+09,0.00140380859375,NULL,NULL);
INSERT INTO "calls" VALUES(34,'85501c80cbb2ede3bae43e09','research','user-12','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819115633989453318e+09,1.445293426513671875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(35,'6fcffe693255503586a2f7d0','research','user-13','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115646433925624e+09,1.496791839599609375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(36,'fb31b87713213097a67c031d','research','user-14','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819115658824467659e+09,1.824855804443359375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(37,'26a7a065d38b613302935c99','research','user-15','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115671482062344e+09,1.2028217315673828125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(38,'e17d46f9dab71d5eb8f67b47','research','user-16','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819115683096838e+09,1.0626316070556640625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(39,'0a96fd754b3b2a13c02336aa','research','user-17','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819115694647812847e+09,9.9849700927734375e-04,NULL,NULL);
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
INSERT INTO "events" VALUES(1,'research',1.79819115238027501103e+09,'search_started','{"message": "Search 1 started (first start), with up to $5.", "search": 1, "reasons": ["first_start"], "budget_usd": 5.0}');
INSERT INTO "events" VALUES(2,'research',1.79819115457730913164e+09,'search_finished','{"message": "Search 1 finished. The champion is still the best: planner=large, solver=large, scoring 99.0% at $0.012 a session. It ran 10 trials for $0.093 and reused 0.", "search": 1, "best": {"planner": "large", "solver": "large"}, "estimate": {"score": 0.9899209916798068, "cost_usd": 0.012, "latency_s": 0.013525676727294923}, "comparison": null, "stop_reason": "settled", "trials": 10, "reused": 0, "failed": 0, "unmeasured": 0, "spent_usd": 0.093, "problem": null, "contenders": [], "shifts": []}');
INSERT INTO "events" VALUES(3,'research',1.79819115657717871667e+09,'canary_started','{"message": "planner=small, solver=large is tested against the champion in live traffic. Exploration puts it at 93.9%, and its gain at +89.7 points.", "combo": {"planner": "small", "solver": "large"}, "comparison": null, "purpose": "live", "alpha": 0.025}');
CREATE TABLE lineups (
	id VARCHAR NOT NULL, 
	candidates VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "lineups" VALUES('d5fde7a84a532c5fbe6678f0','{"planner": {"api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "key": "small", "name": "small", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "0.3", "cache_write_12h": "0.3", "cache_write_1h": "0.3", "input": "0.3", "output": "1.5"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "solver": {"api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}}');
INSERT INTO "lineups" VALUES('285b0175619fd1cdeb2059b2','{"planner": {"api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "solver": {"api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}}');
CREATE TABLE notes (
	name VARCHAR NOT NULL, 
	at DOUBLE NOT NULL, 
	value VARCHAR NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "notes" VALUES('config',1.79819115463574290278e+09,'{"configs":["8e841438389aca9fad3731ed","4b61cf278bd93d04baee4507"],"questions":0,"is_answered":true}');
CREATE TABLE plans (
	agent VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	"plan" VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	PRIMARY KEY (agent)
);
INSERT INTO "plans" VALUES('research',14,'{"champion":{"planner":"large","solver":"large"},"shares":[{"combo":{"planner":"small","solver":"large"},"share":0.5,"reason":"canary"}],"evicted":{},"version":14}','{"champion":{"planner":"large","solver":"large"},"former":[],"challenge":{"combo":{"planner":"small","solver":"large"},"arm":"f9c62d4e95fe944a45258e90","stage":"canary","since":1798191156.5771787,"comparison":null,"purpose":"live","duel":{"alpha":0.025,"cursor":[1798191156.9453099,29],"challenger":{"sessions":1,"score":{"count":1.0,"total":1.0,"squares":1.0},"cost_usd":{"count":1.0,"total":0.0006,"squares":3.5999999999999994e-7},"latency_s":{"count":1.0,"total":0.0009984970092773438,"squares":9.969962775357999e-7},"penalty":{"count":1.0,"total":0.0,"squares":0.0},"errors":{"count":1.0,"total":0.0,"squares":0.0},"unpaired":{"count":0.0,"total":0.0,"squares":0.0},"zeros_owed":0.0},"champion":{"sessions":2,"score":{"count":2.0,"total":0.0,"squares":0.0},"cost_usd":{"count":0.0,"total":0.0,"squares":0.0},"latency_s":{"count":0.0,"total":0.0,"squares":0.0},"penalty":{"count":0.0,"total":0.0,"squares":0.0},"errors":{"count":0.0,"total":0.0,"squares":0.0},"unpaired":{"count":0.0,"total":0.0,"squares":0.0},"zeros_owed":0.0},"gains":{"moments":{"count":1.0,"total":1.0,"squares":1.0},"weights":{"40":1.0}},"scored":{"count":3.0,"total":3.0,"squares":3.0},"unmatched":1}},"frozen":false,"seen":{"roles":{"planner":["large","small"],"solver":["large"]},"identities":{"large":"7edaf020afc2746c3b95c528","small":"0f73e46e19987994e0e61f15"},"prices":{"large":{"input":3.0,"output":15.0,"cache_read":0.3,"cache_write":3.75,"cache_write_1h":3.75,"cache_write_12h":3.75},"small":{"input":0.3,"output":1.5,"cache_read":0.3,"cache_write":0.3,"cache_write_1h":0.3,"cache_write_12h":0.3},"all models":{"digest":"fc264705aefef76e2cd20162"}},"version":"","objective":{"tolerance":0.01},"eval_set":null,"harness":"1a38abb8cfd89688c4730915","rubric":""},"due":[],"search":null,"searches":1,"retry":null,"problem":null,"barred":[],"evicted":{},"sighted":{},"recheck_due":false,"searched_at":1798191154.5773091,"rechecked_at":1798191154.5773091,"capped_until":0.0,"contenders":[],"stale":{},"regressions":{},"live":{"pace":{"source":"feedback","has_scores":true,"wait_s":0,"longest_s":3600,"takes_s":0.02210712432861328},"scored_share":1.0,"starved":false,"over_budget":false,"since":0.0,"survey":{"evidence":22,"weights":[[{"planner":"small","solver":"large"},1.0]],"leader":{"combo":{"planner":"small","solver":"large"},"score":0.9536083002904602,"cost_usd":0.0006124019117465562,"latency_s":0.0016476545337200427,"gain":0.9237961997974864,"bar":-0.1,"chance":1.0},"challenger":{"combo":{"planner":"small","solver":"large"},"score":0.9536083002904602,"cost_usd":0.0006124019117465562,"latency_s":0.0016476545337200427,"gain":0.9237961997974864,"bar":-0.1,"chance":1.0},"prospect":{"combo":{"planner":"small","solver":"large"},"score":0.9536083002904602,"cost_usd":0.0006124019117465562,"latency_s":0.0016476545337200427,"gain":0.9237961997974864,"bar":-0.1,"chance":1.0},"score_variance":0.047619047619047616,"out_of_reach":false},"next_survey_at":1798191156.9786859,"watch":{"arm":"1c9d8d4924147c8744a6dc2a","usage_cursor":[1798191156.8297818,28],"score_cursor":[1798191156.8297818,28],"series":{"errors":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798191154.8041995,"values":{"count":10.0,"total":0.0,"squares":0.0}},{"since":1798191156.8297818,"values":{"count":1.0,"total":0.0,"squares":0.0}}]},"cost":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798191154.8041995,"values":{"count":10.0,"total":0.05999999999999999,"squares":0.00036}},{"since":1798191156.8297818,"values":{"count":1.0,"total":0.006,"squares":0.000036}}]},"log cost":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798191154.8041995,"values":{"count":10.0,"total":-51.15829156974761,"squares":261.71707963353094}},{"since":1798191156.8297818,"values":{"count":1.0,"total":-5.115829156974761,"squares":26.171707963353093}}]},"latency":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798191154.8041995,"values":{"count":10.0,"total":0.013775110244750977,"squares":0.000019726168090983265}},{"since":1798191156.8297818,"values":{"count":1.0,"total":0.001062631607055664,"squares":1.1291859323137032e-6}}]},"log latency":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798191154.8041995,"values":{"count":10.0,"total":-13.808000363695578,"squares":19.066099301257772}},{"since":1798191156.8297818,"values":{"count":1.0,"total":-1.3820528426624024,"squares":1.910070059911227}}]},"quality":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798191154.8041995,"values":{"count":10.0,"total":0.0,"squares":0.0}},{"since":1798191156.8297818,"values":{"count":1.0,"total":0.0,"squares":0.0}}]}},"repriced_at":0.0},"tests":1,"given_up":0.0,"resting":{},"outvoted":[],"repricing":[],"unfit":[],"forgiven_at":0.0}}');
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
INSERT INTO "searches" VALUES(1,'research',1,5000000000,93000000,1.79819115241103696825e+09,1.79819115454054760929e+09,'{"terms":"08cac272264c052b71163c7f","findings":{"best":{"planner":"large","solver":"large"},"estimate":{"score":0.9899209916798068,"cost_usd":0.012,"latency_s":0.013525676727294923},"comparison":null,"stop_reason":"settled","trials":10,"reused":0,"failed":0,"unmeasured":0,"spent_usd":0.093,"problem":null,"contenders":[],"shifts":[]}}');
CREATE TABLE sessions (
	serial INTEGER NOT NULL, 
	agent VARCHAR NOT NULL, 
	session VARCHAR NOT NULL, 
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
INSERT INTO "sessions" VALUES(1,'research','eval-543383087b0720737df64bd4','{"planner":"small","solver":"large"}','d5fde7a84a532c5fbe6678f0','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'7b4f00c0ca497b00e98cd43b904c78b4340e9140f7e1f7bf7e9d24330a3b1e3e',1.79819115423827886584e+09,1.79819115423827886584e+09,NULL,1.79819115429881644244e+09,0.0,1.79819115430353879928e+09,2,2,0,0,6600000,0,9.867191314697265625e-03,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(2,'research','eval-b440b98fd0406fdb453b169d','{"planner":"small","solver":"large"}','d5fde7a84a532c5fbe6678f0','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'e3841555b9915afd7ff3fbf308dda944a6f1a4e2d25ffdd5abe19f76fa7cd618',1.79819115432437109944e+09,1.79819115432437109944e+09,NULL,1.7981911543611872196e+09,0.0,1.79819115436878895764e+09,2,2,0,0,6600000,0,9.5331668853759765625e-03,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(3,'research','eval-aef1668168f25260eaab4291','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'ee9a12901ce549fdf54a9b008e5faf1846a64db2df792b90f903c7227d9a43e8',1.79819115432423591617e+09,1.79819115432423591617e+09,NULL,1.7981911543675031662e+09,0.0,1.79819115437155103683e+09,2,2,0,0,12000000,0,1.37255191802978515625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(4,'research','eval-5e861654ab6652fc5a336b45','{"planner":"small","solver":"large"}','d5fde7a84a532c5fbe6678f0','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'0a27135ed2030d0354ca4150c999496547565a7fab65e8c4375fe054eebfe17b',1.79819115432661986346e+09,1.79819115432661986346e+09,NULL,1.79819115437045192722e+09,0.0,1.79819115438262176515e+09,2,2,0,0,6600000,0,1.6178607940673828125e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(5,'research','eval-ce19fcbc6e5b7acf2ae795e2','{"planner":"small","solver":"large"}','d5fde7a84a532c5fbe6678f0','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'1c96c5f5884d7f4d5eff09308fb4c59f0b162e54ff16819ff3a4e7311943066a',1798191154.32472,1798191154.32472,NULL,1.79819115437249565122e+09,0.0,1.79819115438911151889e+09,2,2,0,0,6600000,0,1.6067028045654296875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(6,'research','eval-edad7d9a405d20067050393c','{"planner":"small","solver":"large"}','d5fde7a84a532c5fbe6678f0','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'139744be61da7f9fd6ef4b97a21dd57a309340e630b96731a07c1a02ba4777f7',1.79819115440977168084e+09,1.79819115440977168084e+09,NULL,1.79819115444925713542e+09,0.0,1798191154.45712,2,2,0,0,6600000,0,1.85472965240478515625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(7,'research','eval-e8e2e2eb55569a4263d89222','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'4b6ee6140efca50fd3c510f2f69d9e94f570d971b452481a5110a6af81e49107',1.79819115441787075997e+09,1.79819115441787075997e+09,NULL,1.79819115444939351083e+09,0.0,1.79819115445874714849e+09,2,2,0,0,12000000,0,1.16307735443115234375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(8,'research','eval-97acd99d99091d38cabd9a62','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'929d41c45b419c842f3a3aa3048a272c2f2611c1fcf644d0bb308c065f788d81',1.79819115441798090936e+09,1.79819115441798090936e+09,NULL,1.79819115444946551326e+09,0.0,1.79819115445904636379e+09,2,2,0,0,12000000,0,1.3465404510498046875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(9,'research','eval-4bf0c980e6ef89f2d4ac4b47','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'da136634ed61b0d683f393afb8fc5633c7f40980c8126dcb263ee065ccf1105f',1.79819115441863250728e+09,1.79819115441863250728e+09,NULL,1.79819115445265698431e+09,0.0,1.79819115445927166932e+09,2,2,0,0,12000000,0,1.4347553253173828125e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(10,'research','eval-45a3a9d494bcaf7841b771de','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'2d84fcf98f94b81e26f76b5c2487c6664b4af9f681d28d2837ef0baeca5a25cc',1.79819115448134732252e+09,1.79819115448134732252e+09,NULL,1.79819115451550292968e+09,0.0,1.79819115451960706716e+09,2,2,0,0,12000000,0,1.4459133148193359375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(11,'research','open','{"planner":"small","solver":"large"}','d5fde7a84a532c5fbe6678f0','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,3,0.5,1,NULL,NULL,1.79819115479382586478e+09,1.79819115479382586478e+09,NULL,1798191154.80276,0.0,NULL,1,0,0,0,6000000,0,2.368927001953125e-03,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(12,'research','user-0','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,3,0.5,1,NULL,NULL,1.79819115480419945717e+09,1.79819115480419945717e+09,NULL,1.79819115480570149417e+09,0.0,1.7981911548125712871e+09,1,0,0,0,6000000,0,6.983280181884765625e-04,0.0,1.79819115480766320231e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(13,'research','user-1','{"planner":"small","solver":"large"}','d5fde7a84a532c5fbe6678f0','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,3,0.5,1,NULL,NULL,1.79819115492544651024e+09,1.79819115492544651024e+09,NULL,1.79819115493266606332e+09,0.0,1.79819115494860816005e+09,1,0,0,0,600000,0,1.7378330230712890625e-03,1.0,1.79819115494125127789e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(14,'research','user-2','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,4,0.5,1,NULL,NULL,1.79819115506185078614e+09,1.79819115506185078614e+09,NULL,1.79819115506493568418e+09,0.0,1.79819115507600426674e+09,1,0,0,0,6000000,0,1.39522552490234375e-03,0.0,1.79819115506729388233e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(15,'research','user-3','{"planner":"small","solver":"large"}','d5fde7a84a532c5fbe6678f0','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,4,0.5,1,NULL,NULL,1.79819115519316840168e+09,1.79819115519316840168e+09,NULL,1.79819115519689679146e+09,0.0,1.79819115520525050168e+09,1,0,0,0,600000,0,2.556324005126953125e-03,1.0,1.79819115520102429392e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(16,'research','user-4','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,5,0.5,1,NULL,NULL,1.79819115531732273095e+09,1.79819115531732273095e+09,NULL,1.79819115532071924215e+09,0.0,1.79819115533009123803e+09,1,0,0,0,6000000,0,1.6806125640869140625e-03,0.0,1.79819115532398128513e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(17,'research','user-5','{"planner":"small","solver":"large"}','d5fde7a84a532c5fbe6678f0','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,6,0.5,1,NULL,NULL,1.79819115545006012919e+09,1.79819115545006012919e+09,NULL,1.79819115545387101171e+09,0.0,1.79819115546261453627e+09,1,0,0,0,600000,0,1.644134521484375e-03,1.0,1.79819115545712757109e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(18,'research','user-6','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,6,0.5,1,NULL,NULL,1.79819115557423162454e+09,1.79819115557423162454e+09,NULL,1.79819115557763886453e+09,0.0,1.79819115559633874897e+09,1,0,0,0,6000000,0,1.7325878143310546875e-03,0.0,1.79819115558599424363e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(19,'research','user-7','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,7,0.5,1,NULL,NULL,1.79819115571767711636e+09,1.79819115571767711636e+09,NULL,1.79819115572047734255e+09,0.0,1.79819115572704339026e+09,1,0,0,0,6000000,0,1.3730525970458984375e-03,0.0,1.79819115572369837762e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(20,'research','user-8','{"planner":"small","solver":"large"}','d5fde7a84a532c5fbe6678f0','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,8,0.5,1,NULL,NULL,1.79819115584054255488e+09,1.79819115584054255488e+09,NULL,1.79819115584337306024e+09,0.0,1.79819115585470199586e+09,1,0,0,0,600000,0,1.368999481201171875e-03,1.0,1.79819115584772062305e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(21,'research','user-9','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,8,0.5,1,NULL,NULL,1.79819115597006201744e+09,1.79819115597006201744e+09,NULL,1.79819115597312664985e+09,0.0,1.79819115598571133618e+09,1,0,0,0,6000000,0,1.5079975128173828125e-03,0.0,1.7981911559759995937e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(22,'research','user-10','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,9,0.5,1,NULL,NULL,1.79819115610168194768e+09,1.79819115610168194768e+09,NULL,1.79819115610449433329e+09,0.0,1.79819115611045217515e+09,1,0,0,0,6000000,0,1.2838840484619140625e-03,0.0,1.79819115610666823389e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(23,'research','user-11','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,10,0.5,1,NULL,NULL,1.79819115621989250187e+09,1.79819115621989250187e+09,NULL,1.79819115622297072409e+09,0.0,1.79819115622869634633e+09,1,0,0,0,6000000,0,0.00140380859375,0.0,1.79819115622531390192e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(24,'research','user-12','{"planner":"small","solver":"large"}','d5fde7a84a532c5fbe6678f0','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,10,0.5,1,NULL,NULL,1.7981911563382825852e+09,1.7981911563382825852e+09,NULL,1.79819115634133982659e+09,0.0,1.79819115634967422487e+09,1,0,0,0,600000,0,1.445293426513671875e-03,1.0,1.79819115634411311145e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(25,'research','user-13','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,11,0.5,1,NULL,NULL,1.79819115646266651153e+09,1.79819115646266651153e+09,NULL,1.79819115646583604808e+09,0.0,1.79819115647300934793e+09,1,0,0,0,6000000,0,1.496791839599609375e-03,0.0,1.79819115646868515011e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(26,'research','user-14','{"planner":"small","solver":"large"}','d5fde7a84a532c5fbe6678f0','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,11,0.5,1,NULL,NULL,1.798191156583304882e+09,1.798191156583304882e+09,NULL,1.79819115659006953239e+09,0.0,1.7981911565995342731e+09,1,0,0,0,600000,0,1.824855804443359375e-03,1.0,1.79819115659210181229e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(27,'research','user-15','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,12,0.5,1,NULL,NULL,1.79819115671367335323e+09,1.79819115671367335323e+09,NULL,1.79819115671602344514e+09,0.0,1.79819115672160911561e+09,1,0,0,0,6000000,0,1.2028217315673828125e-03,0.0,1.79819115671800112726e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(28,'research','user-16','{"planner":"large","solver":"large"}','285b0175619fd1cdeb2059b2','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,13,0.5,1,NULL,NULL,1.79819115682978177073e+09,1.79819115682978177073e+09,NULL,1.79819115683203101154e+09,0.0,1.79819115683774161332e+09,1,0,0,0,6000000,0,1.0626316070556640625e-03,0.0,1.79819115683394312862e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(29,'research','user-17','{"planner":"small","solver":"large"}','d5fde7a84a532c5fbe6678f0','canary',0,'{"planner":"small","solver":"large"}','canary','f9c62d4e95fe944a45258e90',NULL,13,0.5,1,NULL,NULL,1.79819115694530987743e+09,1.79819115694530987743e+09,NULL,1.79819115694747662546e+09,0.0,1.7981911569528546334e+09,1,0,0,0,600000,0,9.9849700927734375e-04,1.0,1.79819115694933509821e+09,NULL,0,NULL,NULL,NULL,NULL);
CREATE TABLE sightings (
	agent VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	subject VARCHAR NOT NULL, 
	scope VARCHAR NOT NULL, 
	value VARCHAR NOT NULL, 
	first_at DOUBLE NOT NULL, 
	PRIMARY KEY (agent, kind, subject, scope, value)
);
INSERT INTO "sightings" VALUES('research','served_model','large','7edaf020afc2746c3b95c528 stream','m',1.79819115480039095874e+09);
INSERT INTO "sightings" VALUES('research','served_model','large','7edaf020afc2746c3b95c528 whole','large',1.79819115480500316614e+09);
INSERT INTO "sightings" VALUES('research','served_model','small','0f73e46e19987994e0e61f15 whole','small',1.79819115493092823027e+09);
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
INSERT INTO "spend" VALUES('research',20812,'live','large',12,72000000,12000,0,0);
INSERT INTO "spend" VALUES('research',20812,'live','small',7,4200000,7000,0,0);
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
INSERT INTO "trials" VALUES(1,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','4','584a1a2a5a2a8a0f5a7f7a89',0,1,'eval-543383087b0720737df64bd4','answered','"no idea"',0.0,NULL,'7043a665669c84b63b42fff7','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,9.867191314697265625e-03,1.79819115431219387051e+09);
INSERT INTO "trials" VALUES(2,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','0','eec854f714c606728d8adc3f',0,1,'eval-b440b98fd0406fdb453b169d','answered','"no idea"',0.0,NULL,'bf710909a7a55204426c2f10','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,9.5331668853759765625e-03,1.79819115438295793535e+09);
INSERT INTO "trials" VALUES(3,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','5','fec1fa122d37361441953071',0,1,'eval-5e861654ab6652fc5a336b45','answered','"no idea"',0.0,NULL,'3dc3180a3a8952ba73214e03','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.6178607940673828125e-02,1.79819115439054679874e+09);
INSERT INTO "trials" VALUES(4,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','4','584a1a2a5a2a8a0f5a7f7a89',0,1,'eval-aef1668168f25260eaab4291','answered','"answer 4"',1.0,NULL,'7043a665669c84b63b42fff7','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.37255191802978515625e-02,1.79819115438400125499e+09);
INSERT INTO "trials" VALUES(5,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','1','c8c6ac7dde31e6485c6808f1',0,1,'eval-ce19fcbc6e5b7acf2ae795e2','answered','"no idea"',0.0,NULL,'10a05eae026359d6321551a5','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.6067028045654296875e-02,1.79819115439833521847e+09);
INSERT INTO "trials" VALUES(6,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','2','21a0af70f90e585a1688fc0d',0,1,'eval-edad7d9a405d20067050393c','answered','"no idea"',0.0,NULL,'d05824f7ae94b3e6f92de061','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.85472965240478515625e-02,1.79819115446819758415e+09);
INSERT INTO "trials" VALUES(7,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','1','c8c6ac7dde31e6485c6808f1',0,1,'eval-97acd99d99091d38cabd9a62','answered','"answer 1"',1.0,NULL,'10a05eae026359d6321551a5','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.3465404510498046875e-02,1.79819115446838092807e+09);
INSERT INTO "trials" VALUES(8,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','5','fec1fa122d37361441953071',0,1,'eval-4bf0c980e6ef89f2d4ac4b47','answered','"answer 5"',1.0,NULL,'3dc3180a3a8952ba73214e03','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.4347553253173828125e-02,1.79819115447109627728e+09);
INSERT INTO "trials" VALUES(9,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','0','eec854f714c606728d8adc3f',0,1,'eval-e8e2e2eb55569a4263d89222','answered','"answer 0"',1.0,NULL,'bf710909a7a55204426c2f10','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.16307735443115234375e-02,1798191154.46843);
INSERT INTO "trials" VALUES(10,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','2','21a0af70f90e585a1688fc0d',0,1,'eval-45a3a9d494bcaf7841b771de','answered','"answer 2"',1.0,NULL,'d05824f7ae94b3e6f92de061','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.4459133148193359375e-02,1.79819115452294754978e+09);
CREATE INDEX ix_calls_content ON calls (started_at) WHERE content IS NOT NULL;
CREATE INDEX ix_calls_session ON calls (agent, session);
CREATE INDEX ix_erasures_at ON erasures (at);
CREATE INDEX ix_events_agent ON events (agent, serial);
CREATE INDEX ix_sessions_assigned ON sessions (agent, assigned_reason, created_at, serial);
CREATE INDEX ix_sessions_feedback ON sessions (agent, feedback_at);
CREATE INDEX ix_sessions_judge ON sessions (agent, judge_state, serial);
CREATE INDEX ix_sessions_moved ON sessions (moved_at) WHERE moved_at IS NOT NULL;
CREATE INDEX ix_sessions_reason ON sessions (judge_at) WHERE judge_reason IS NOT NULL;
CREATE INDEX ix_sessions_sweep ON sessions (agent, seen_by_sweep);
CREATE INDEX ix_trials_search ON trials (search_id);
COMMIT;
