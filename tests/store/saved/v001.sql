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
INSERT INTO "calls" VALUES(1,'71b9b0140ff4f746148cee8b','research','eval-0bf8aded6547711d33bdf65b','','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821676655093383792e+09,1.0624408721923828125e-02,NULL,NULL);
INSERT INTO "calls" VALUES(2,'3038710e165c79b5675e7748','research','eval-0bf8aded6547711d33bdf65b','','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676656961393359e+09,3.9165019989013671875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(3,'48d684c855ce0633e44e59cf','research','eval-1d7b63b1f5fe407df0597675','','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676666230726238e+09,4.8964023590087890625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(4,'edb5d9f7e0a23f9a04bbedc0','research','eval-95517900065115232ed97cd7','','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821676667837023737e+09,1.031589508056640625e-02,NULL,NULL);
INSERT INTO "calls" VALUES(5,'a03bb629bd6bdc3bfacc35e3','research','eval-1d7b63b1f5fe407df0597675','','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676668471932408e+09,9.4654560089111328125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(6,'d0ff1a48fe64bb7f9bd111e2','research','eval-99c9fa6c68663aafccb7324f','','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821676668745851512e+09,2.75495052337646484375e-02,NULL,NULL);
INSERT INTO "calls" VALUES(7,'f83e73e0095ed960e553e863','research','eval-c0b8f3ee86738d6fb19dc82e','','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821676668789052965e+09,3.9197444915771484375e-02,NULL,NULL);
INSERT INTO "calls" VALUES(8,'70f3eccae2a2420e24053e00','research','eval-95517900065115232ed97cd7','','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676672309565536e+09,8.9938640594482421875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(9,'5bd474968e2eb73245535c69','research','eval-99c9fa6c68663aafccb7324f','','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676674150562284e+09,7.6539516448974609375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(10,'714ff7851278cfa96dc8d767','research','eval-ec870685437444a64d5c65ff','','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1798216766.7419,7.68756866455078125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(11,'7481ad5764c74d12846db041','research','eval-c0b8f3ee86738d6fb19dc82e','','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676674666142462e+09,5.76686859130859375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(12,'6174a3becfba683f7f2ee960','research','eval-ec870685437444a64d5c65ff','','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676675411534305e+09,1.0754108428955078125e-02,NULL,NULL);
INSERT INTO "calls" VALUES(13,'46c7ad3c6f97baf00c0351f6','research','eval-2cc8f6242bdf063777b9dde7','','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676680431938172e+09,1.5081882476806640625e-02,NULL,NULL);
INSERT INTO "calls" VALUES(14,'8bd55345109d66c77265eb4e','research','eval-e1d930caa4be3dfe30544a67','','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676681554293636e+09,0.009552001953125,NULL,NULL);
INSERT INTO "calls" VALUES(15,'54bec0f5314f89d79bc192cf','research','eval-9bc1ad1fac99a3dc4f82113f','','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676681978368764e+09,1.871204376220703125e-02,NULL,NULL);
INSERT INTO "calls" VALUES(16,'379df7d8912597113dfd6f08','research','eval-a55a779df5bb4a6606bc358b','','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676682107448571e+09,1.85363292694091796875e-02,NULL,NULL);
INSERT INTO "calls" VALUES(17,'07d08253f6c42d0af3037302','research','eval-2cc8f6242bdf063777b9dde7','','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676683808779717e+09,7.0626735687255859375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(18,'d726917b19b041a3cd85bb13','research','eval-e1d930caa4be3dfe30544a67','','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676683983135225e+09,5.5806636810302734375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(19,'c1ac278ce153ed9ffeba18ae','research','eval-9bc1ad1fac99a3dc4f82113f','','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676687231254577e+09,5.915164947509765625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(20,'c5728b6e1a189617f63522fd','research','eval-a55a779df5bb4a6606bc358b','','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.7982167668726592064e+09,1.40559673309326171875e-02,NULL,NULL);
INSERT INTO "calls" VALUES(21,'569d51a98269f1e23ec35ff3','research','open','','live',NULL,'solver','large','7edaf020afc2746c3b95c528','large','m','chat',1,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676722445344918e+09,3.5588741302490234375e-03,3.375530242919921875e-03,NULL);
INSERT INTO "calls" VALUES(22,'9ba95090e80ed430719640db','research','user-0','','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821676723490548135e+09,4.639148712158203125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(23,'c8c8a6c788f2c9c8a991c7a9','research','user-1','','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676738598442077e+09,1.7201900482177734375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(24,'7463ceb6c7d93431d42999d7','research','user-2','','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676752417159081e+09,1.58023834228515625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(25,'ceb07c5963f446a95beb98a1','research','user-3','','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676765731501578e+09,1.4667510986328125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(26,'99a69a66d076bbc38dc6cf03','research','user-4','','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821676779803323745e+09,6.73198699951171875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(27,'3ddf3991541e9b42a665a2b7','research','user-5','','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.7982167679584844112e+09,1.80339813232421875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(28,'b3fbb42ad8e6cf7a5a96fd25','research','user-6','','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821676808976674082e+09,4.3098926544189453125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(29,'3e4f4fed3642fc549fcf9e29','research','user-7','','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676822636842725e+09,1.79386138916015625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(30,'495341c8093947ee67ecdeae','research','user-8','','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.7982167683710284233e+09,1.8520355224609375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(31,'7fe9acbadf35c9daf174259c','research','user-9','','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.7982167685026874542e+09,1.3883113861083984375e-03,NULL,NULL);
INSERT INTO "calls" VALUES(32,'6b6b32716196de9c611b1a87','research','user-10','','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79821676864238286014e+09,6.3412189483642578125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(33,'368c7bed487286500a4eeff0','research','user-11','','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821676879013633721e+09,5.62000274658203125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(34,'e3984d03d7ddf3525dcc3839','research','user-12','','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79821676893348908424e+09,4.3697357177734375e-03,NULL,NULL);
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
INSERT INTO "events" VALUES(1,'research',1.798216763833899498e+09,'search_started','{"message": "Search 1 started (first start), with up to $5.", "search": 1, "reasons": ["first_start"], "budget_usd": 5.0}');
INSERT INTO "events" VALUES(2,'research',1.79821676703232407571e+09,'search_finished','{"message": "Search 1 finished. The champion is still the best: planner=large, solver=large, scoring 99.0% at $0.012 a session. It ran 10 trials for $0.093 and reused 0.", "search": 1, "best": {"planner": "large", "solver": "large"}, "estimate": {"score": 0.9899209916798072, "cost_usd": 0.012, "latency_s": 0.021771717071533202}, "comparison": null, "stop_reason": "settled", "trials": 10, "reused": 0, "failed": 0, "unmeasured": 0, "spent_usd": 0.093, "problem": null, "contenders": [], "shifts": []}');
INSERT INTO "events" VALUES(3,'research',1.79821676883096909522e+09,'canary_started','{"message": "planner=small, solver=large is tested against the champion in live traffic. Exploration puts it at 92.9%, and its gain at +85.8 points.", "combo": {"planner": "small", "solver": "large"}, "comparison": null, "purpose": "live", "alpha": 0.025}');
CREATE TABLE lineups (
	id VARCHAR NOT NULL, 
	candidates VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "lineups" VALUES('ab504a4827f3f3d8b29633ce','{"planner": {"api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "key": "small", "name": "small", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "0.3", "cache_write_12h": "0.3", "cache_write_1h": "0.3", "input": "0.3", "output": "1.5"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "solver": {"api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}}');
INSERT INTO "lineups" VALUES('6511493bb032621af0581ffa','{"planner": {"api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "solver": {"api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}}');
CREATE TABLE notes (
	name VARCHAR NOT NULL, 
	at DOUBLE NOT NULL, 
	value VARCHAR NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "notes" VALUES('config',1.79821676711093020439e+09,'{"configs":["bd732d865f4ca628130b9455","14e9e326bbe438cea4e81b5d"],"questions":0,"is_answered":true}');
CREATE TABLE plans (
	agent VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	"plan" VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	PRIMARY KEY (agent)
);
INSERT INTO "plans" VALUES('research',12,'{"champion":{"planner":"large","solver":"large"},"shares":[{"combo":{"planner":"small","solver":"large"},"share":0.5,"reason":"canary"}],"evicted":{},"version":12}','{"champion":{"planner":"large","solver":"large"},"former":[],"first_champion":{"planner":"large","solver":"large"},"challenge":{"combo":{"planner":"small","solver":"large"},"arm":"f9c62d4e95fe944a45258e90","stage":"canary","since":1798216768.830969,"comparison":null,"purpose":"live","duel":{"alpha":0.025,"cursor":[1798216768.9317753,24],"challenger":{"sessions":1,"score":{"count":1.0,"total":1.0,"squares":1.0},"cost_usd":{"count":1.0,"total":0.0006,"squares":3.5999999999999994e-7},"latency_s":{"count":1.0,"total":0.0043697357177734375,"squares":0.00001909459024318494},"penalty":{"count":1.0,"total":0.0,"squares":0.0},"errors":{"count":1.0,"total":0.0,"squares":0.0},"unpaired":{"count":1.0,"total":1.0,"squares":1.0},"zeros_owed":0.0},"champion":{"sessions":0,"score":{"count":0.0,"total":0.0,"squares":0.0},"cost_usd":{"count":0.0,"total":0.0,"squares":0.0},"latency_s":{"count":0.0,"total":0.0,"squares":0.0},"penalty":{"count":0.0,"total":0.0,"squares":0.0},"errors":{"count":0.0,"total":0.0,"squares":0.0},"unpaired":{"count":0.0,"total":0.0,"squares":0.0},"zeros_owed":0.0},"gains":{"moments":{"count":0.0,"total":0.0,"squares":0.0},"weights":{}},"scored":{"count":1.0,"total":1.0,"squares":1.0},"unmatched":1}},"frozen":false,"seen":{"roles":{"planner":["large","small"],"solver":["large"]},"identities":{"large":"7edaf020afc2746c3b95c528","small":"0f73e46e19987994e0e61f15"},"prices":{"large":{"input":3.0,"output":15.0,"cache_read":0.3,"cache_write":3.75,"cache_write_1h":3.75,"cache_write_12h":3.75},"small":{"input":0.3,"output":1.5,"cache_read":0.3,"cache_write":0.3,"cache_write_1h":0.3,"cache_write_12h":0.3},"all models":{"digest":"fc264705aefef76e2cd20162"}},"version":"","objective":{"tolerance":0.01},"eval_set":null,"harness":"d26283010c706f0f1d5b0855","rubric":""},"due":[],"search":null,"searches":1,"retry":null,"problem":null,"barred":[],"evicted":{},"sighted":{},"recheck_due":false,"searched_at":1798216767.032324,"rechecked_at":1798216767.032324,"capped_until":0.0,"contenders":[],"stale":{},"regressions":{},"live":{"pace":{"source":"feedback","has_scores":true,"wait_s":0,"longest_s":3600,"takes_s":0.02919793128967285},"scored_share":1.0,"starved":false,"over_budget":false,"since":0.0,"survey":{"evidence":16,"weights":[[{"planner":"small","solver":"large"},1.0]],"leader":{"combo":{"planner":"small","solver":"large"},"score":0.9419076204427588,"cost_usd":0.0006123030723720915,"latency_s":0.0040679782717063405,"gain":0.8745243657788777,"bar":-0.1,"chance":1.0},"challenger":{"combo":{"planner":"small","solver":"large"},"score":0.9419076204427588,"cost_usd":0.0006123030723720915,"latency_s":0.0040679782717063405,"gain":0.8745243657788777,"bar":-0.1,"chance":1.0},"prospect":{"combo":{"planner":"small","solver":"large"},"score":0.9419076204427588,"cost_usd":0.0006123030723720915,"latency_s":0.0040679782717063405,"gain":0.8745243657788777,"bar":-0.1,"chance":1.0},"score_variance":0.0625,"out_of_reach":false},"next_survey_at":1798216769.036734,"watch":{"arm":"1c9d8d4924147c8744a6dc2a","usage_cursor":[1798216768.6350954,22],"score_cursor":[1798216768.6350954,22],"series":{"errors":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798216767.3839052,"values":{"count":6.0,"total":0.0,"squares":0.0}}]},"cost":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798216767.3839052,"values":{"count":6.0,"total":0.036,"squares":0.00021600000000000002}}]},"log cost":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798216767.3839052,"values":{"count":6.0,"total":-30.694974941848567,"squares":157.03024778011857}}]},"latency":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798216767.3839052,"values":{"count":6.0,"total":0.014754295349121094,"squares":0.000054466597816826834}}]},"log latency":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798216767.3839052,"values":{"count":6.0,"total":-8.259178863704975,"squares":11.369287809167272}}]},"quality":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798216767.3839052,"values":{"count":6.0,"total":0.0,"squares":0.0}}]}},"repriced_at":0.0},"tests":1,"given_up":0.0,"resting":{},"outvoted":[],"repricing":[],"unfit":[],"forgiven_at":0.0}}');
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
INSERT INTO "searches" VALUES(1,'research',1,5000000000,93000000,1.79821676386190867427e+09,1.79821676695166635506e+09,'{"terms":"9971ebcc781310d32dc0daa0","findings":{"best":{"planner":"large","solver":"large"},"estimate":{"score":0.9899209916798072,"cost_usd":0.012,"latency_s":0.021771717071533202},"comparison":null,"stop_reason":"settled","trials":10,"reused":0,"failed":0,"unmeasured":0,"spent_usd":0.093,"problem":null,"contenders":[],"shifts":[]}}');
CREATE TABLE served (
	agent VARCHAR NOT NULL, 
	combo VARCHAR NOT NULL, 
	sessions BIGINT NOT NULL, 
	cost_nano BIGINT NOT NULL, 
	PRIMARY KEY (agent, combo)
);
INSERT INTO "served" VALUES('research','{"planner":"small","solver":"large"}',8,10200000);
INSERT INTO "served" VALUES('research','{"planner":"large","solver":"large"}',6,36000000);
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
INSERT INTO "sessions" VALUES(1,'research','eval-0bf8aded6547711d33bdf65b','','{"planner":"small","solver":"large"}','ab504a4827f3f3d8b29633ce','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'2ced3b5074e55e628a9a22bc4523f66396f32d56c296572898216bc0a046e863',1.79821676650469064713e+09,1.79821676650469064713e+09,NULL,1.7982167665735304356e+09,0.0,1.7982167665790197849e+09,2,2,0,0,6600000,0,1.45409107208251953125e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(2,'research','eval-1d7b63b1f5fe407df0597675','','{"planner":"large","solver":"large"}','6511493bb032621af0581ffa','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'d80627d3b58fb52bd17707e1da251605d58cec6fa4cf9703a978784be147513d',1.79821676662863016125e+09,1.79821676662863016125e+09,NULL,1.79821676669418478006e+09,0.0,1.79821676670946645733e+09,2,2,0,0,12000000,0,1.4361858367919921875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(3,'research','eval-95517900065115232ed97cd7','','{"planner":"small","solver":"large"}','ab504a4827f3f3d8b29633ce','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'d6657a49f26f1166c99d7eb19fb6e4f01003f87a5bbbe75fe9d8d80a61577864',1.79821676662888574596e+09,1.79821676662888574596e+09,NULL,1.79821676673208951952e+09,0.0,1.79821676673861050605e+09,2,2,0,0,6600000,0,1.93097591400146484375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(4,'research','eval-c0b8f3ee86738d6fb19dc82e','','{"planner":"small","solver":"large"}','ab504a4827f3f3d8b29633ce','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'985c2aee6d636d8eaf4f8e7d45ff83ac05d3c354616e97722bd0b64064052c93',1.79821676663165473933e+09,1.79821676663165473933e+09,NULL,1.79821676675242829324e+09,0.0,1.7982167667628359795e+09,2,2,0,0,6600000,0,4.4964313507080078125e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(5,'research','eval-99c9fa6c68663aafccb7324f','','{"planner":"small","solver":"large"}','ab504a4827f3f3d8b29633ce','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'d0e9a588f0521742c5b9c429e8d69fda599839821886187d6177605e7bce7545',1.79821676662883234024e+09,1.79821676662883234024e+09,NULL,1.79821676674915957453e+09,0.0,1798216766.75432,2,2,0,0,6600000,0,3.5203456878662109375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(6,'research','eval-ec870685437444a64d5c65ff','','{"planner":"small","solver":"large"}','ab504a4827f3f3d8b29633ce','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'f0c56e117885931f3ab7ebc2a1d292abc2d133bc2407db9ff35d193e1c15febe',1.79821676672360634798e+09,1.79821676672360634798e+09,NULL,1.7982167667648694515e+09,0.0,1.79821676676833844188e+09,2,2,0,0,6600000,0,1.8441677093505859375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(7,'research','eval-2cc8f6242bdf063777b9dde7','','{"planner":"large","solver":"large"}','6511493bb032621af0581ffa','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'246af27a9eddfaf39db8d354c10577a0bd107f12b6314261c075095fcff759c9',1.79821676679507756234e+09,1.79821676679507756234e+09,NULL,1.79821676684515047075e+09,0.0,1.79821676686373877526e+09,2,2,0,0,12000000,0,2.21445560455322265625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(8,'research','eval-e1d930caa4be3dfe30544a67','','{"planner":"large","solver":"large"}','6511493bb032621af0581ffa','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'c361d8973c018cfbaae5f8653f919dc8e2718cbe30b702da23b6987282b9c73b',1.79821676679531526569e+09,1.79821676679531526569e+09,NULL,1.79821676684541201587e+09,0.0,1.79821676686761116985e+09,2,2,0,0,12000000,0,1.51326656341552734375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(9,'research','eval-9bc1ad1fac99a3dc4f82113f','','{"planner":"large","solver":"large"}','6511493bb032621af0581ffa','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'50d79e277570b0032e6e014c6fc6340dd21faad849af84c165d69f5312ed5301',1.79821676679701852796e+09,1.79821676679701852796e+09,NULL,1.7982167668782277107e+09,0.0,1.79821676688972139357e+09,2,2,0,0,12000000,0,2.4627208709716796875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(10,'research','eval-a55a779df5bb4a6606bc358b','','{"planner":"large","solver":"large"}','6511493bb032621af0581ffa','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'2f13d5317af2d2f3a9936deec526187ad488c265e213649867452ec268069a34',1.79821676679812335972e+09,1.79821676679812335972e+09,NULL,1.79821676688671517373e+09,0.0,1.79821676690092802043e+09,2,2,0,0,12000000,0,0.0325922966003418,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(11,'research','open','','{"planner":"small","solver":"large"}','ab504a4827f3f3d8b29633ce','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,3,0.5,1,NULL,NULL,1.79821676722195506097e+09,1.79821676722195506097e+09,NULL,1.7982167672280123233e+09,0.0,NULL,1,0,0,0,6000000,0,3.5588741302490234375e-03,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(12,'research','user-0','','{"planner":"small","solver":"large"}','ab504a4827f3f3d8b29633ce','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,3,0.5,1,NULL,NULL,1.79821676722962617875e+09,1.79821676722962617875e+09,NULL,1.79821676723954463001e+09,0.0,1.79821676725882411002e+09,1,0,0,0,600000,0,4.639148712158203125e-03,1.0,1.79821676724569630618e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(13,'research','user-1','','{"planner":"large","solver":"large"}','6511493bb032621af0581ffa','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,3,0.5,1,NULL,NULL,1.79821676738390517228e+09,1.79821676738390517228e+09,NULL,1.79821676738770461082e+09,0.0,1.79821676740050601962e+09,1,0,0,0,6000000,0,1.7201900482177734375e-03,0.0,1.79821676739151668552e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(14,'research','user-2','','{"planner":"large","solver":"large"}','6511493bb032621af0581ffa','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,4,0.5,1,NULL,NULL,1.79821676752228498457e+09,1.79821676752228498457e+09,NULL,1.79821676752575182909e+09,0.0,1.79821676753805732729e+09,1,0,0,0,6000000,0,1.58023834228515625e-03,0.0,1.79821676752992630002e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(15,'research','user-3','','{"planner":"large","solver":"large"}','6511493bb032621af0581ffa','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,5,0.5,1,NULL,NULL,1.7982167676557004452e+09,1.7982167676557004452e+09,NULL,1.79821676765878176685e+09,0.0,1.79821676767347311972e+09,1,0,0,0,6000000,0,1.4667510986328125e-03,0.0,1.79821676766376733775e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(16,'research','user-4','','{"planner":"small","solver":"large"}','ab504a4827f3f3d8b29633ce','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,5,0.5,1,NULL,NULL,1.79821676779605197911e+09,1.79821676779605197911e+09,NULL,1.79821676780476522438e+09,0.0,1.79821676781885361673e+09,1,0,0,0,600000,0,6.73198699951171875e-03,1.0,1.79821676780900454521e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(17,'research','user-5','','{"planner":"small","solver":"large"}','ab504a4827f3f3d8b29633ce','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,6,0.5,1,NULL,NULL,1.7982167679566757679e+09,1.7982167679566757679e+09,NULL,1.79821676796028780934e+09,0.0,1.79821676797096943853e+09,1,0,0,0,600000,0,1.80339813232421875e-03,1.0,1.79821676796389484402e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(18,'research','user-6','','{"planner":"small","solver":"large"}','ab504a4827f3f3d8b29633ce','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,7,0.5,1,NULL,NULL,1.79821676808801341057e+09,1.79821676808801341057e+09,NULL,1.79821676809407663341e+09,0.0,1.79821676810647511487e+09,1,0,0,0,600000,0,4.3098926544189453125e-03,1.0,1.79821676809776139264e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(19,'research','user-7','','{"planner":"large","solver":"large"}','6511493bb032621af0581ffa','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,7,0.5,1,NULL,NULL,1.79821676822461080555e+09,1.79821676822461080555e+09,NULL,1.79821676822816228866e+09,0.0,1.79821676824970340729e+09,1,0,0,0,6000000,0,1.79386138916015625e-03,0.0,1.79821676823794507978e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(20,'research','user-8','','{"planner":"large","solver":"large"}','6511493bb032621af0581ffa','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,8,0.5,1,NULL,NULL,1.79821676836900472642e+09,1.79821676836900472642e+09,NULL,1.79821676837288045884e+09,0.0,1.79821676838622832297e+09,1,0,0,0,6000000,0,1.8520355224609375e-03,0.0,1.79821676837764167782e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(21,'research','user-9','','{"planner":"small","solver":"large"}','ab504a4827f3f3d8b29633ce','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,9,0.5,1,NULL,NULL,1.79821676850103116035e+09,1.79821676850103116035e+09,NULL,1.79821676850407576563e+09,0.0,1.79821676851367402076e+09,1,0,0,0,600000,0,1.3883113861083984375e-03,1.0,1.79821676850726413728e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(22,'research','user-10','','{"planner":"large","solver":"large"}','6511493bb032621af0581ffa','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,9,0.5,1,NULL,NULL,1.79821676863509535794e+09,1.79821676863509535794e+09,NULL,1.79821676864872407913e+09,0.0,1.79821676866863751406e+09,1,0,0,0,6000000,0,6.3412189483642578125e-03,0.0,1.79821676866125440595e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(23,'research','user-11','','{"planner":"small","solver":"large"}','ab504a4827f3f3d8b29633ce','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,10,0.5,1,NULL,NULL,1.79821676878639841084e+09,1.79821676878639841084e+09,NULL,1.79821676879575634007e+09,0.0,1.79821676880791234964e+09,1,0,0,0,600000,0,5.62000274658203125e-03,1.0,1.79821676879994392394e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(24,'research','user-12','','{"planner":"small","solver":"large"}','ab504a4827f3f3d8b29633ce','canary',0,'{"planner":"small","solver":"large"}','canary','f9c62d4e95fe944a45258e90',NULL,11,0.5,1,NULL,NULL,1.79821676893177533149e+09,1.79821676893177533149e+09,NULL,1.79821676893785881989e+09,0.0,1.79821676895034050945e+09,1,0,0,0,600000,0,4.3697357177734375e-03,1.0,1.79821676894267940523e+09,NULL,0,NULL,NULL,NULL,NULL);
CREATE TABLE sightings (
	agent VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	subject VARCHAR NOT NULL, 
	scope VARCHAR NOT NULL, 
	value VARCHAR NOT NULL, 
	first_at DOUBLE NOT NULL, 
	PRIMARY KEY (agent, kind, subject, scope, value)
);
INSERT INTO "sightings" VALUES('research','served_model','large','7edaf020afc2746c3b95c528 stream','m',1.79821676722445344918e+09);
INSERT INTO "sightings" VALUES('research','served_model','small','0f73e46e19987994e0e61f15 whole','small',1.79821676723490548135e+09);
INSERT INTO "sightings" VALUES('research','served_model','large','7edaf020afc2746c3b95c528 whole','large',1.79821676738598442077e+09);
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
INSERT INTO "spend" VALUES('research',20812,'live','large',7,42000000,7000,0,0);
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
INSERT INTO "trials" VALUES(1,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','4','584a1a2a5a2a8a0f5a7f7a89',0,1,'eval-0bf8aded6547711d33bdf65b','answered','"no idea"',0.0,NULL,'7043a665669c84b63b42fff7','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.45409107208251953125e-02,1.79821676659192943568e+09);
INSERT INTO "trials" VALUES(2,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','4','584a1a2a5a2a8a0f5a7f7a89',0,1,'eval-1d7b63b1f5fe407df0597675','answered','"answer 4"',1.0,NULL,'7043a665669c84b63b42fff7','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.4361858367919921875e-02,1.7982167667158594132e+09);
INSERT INTO "trials" VALUES(3,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','1','c8c6ac7dde31e6485c6808f1',0,1,'eval-95517900065115232ed97cd7','answered','"no idea"',0.0,NULL,'10a05eae026359d6321551a5','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.93097591400146484375e-02,1.79821676674229812627e+09);
INSERT INTO "trials" VALUES(4,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','0','eec854f714c606728d8adc3f',0,1,'eval-99c9fa6c68663aafccb7324f','answered','"no idea"',0.0,NULL,'bf710909a7a55204426c2f10','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,3.5203456878662109375e-02,1.79821676676480555535e+09);
INSERT INTO "trials" VALUES(5,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','5','fec1fa122d37361441953071',0,1,'eval-c0b8f3ee86738d6fb19dc82e','answered','"no idea"',0.0,NULL,'3dc3180a3a8952ba73214e03','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,4.4964313507080078125e-02,1.79821676677317452428e+09);
INSERT INTO "trials" VALUES(6,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','2','21a0af70f90e585a1688fc0d',0,1,'eval-ec870685437444a64d5c65ff','answered','"no idea"',0.0,NULL,'d05824f7ae94b3e6f92de061','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.8441677093505859375e-02,1.79821676677782940861e+09);
INSERT INTO "trials" VALUES(7,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','0','eec854f714c606728d8adc3f',0,1,'eval-2cc8f6242bdf063777b9dde7','answered','"answer 0"',1.0,NULL,'bf710909a7a55204426c2f10','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,2.21445560455322265625e-02,1.79821676687290549277e+09);
INSERT INTO "trials" VALUES(8,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','1','c8c6ac7dde31e6485c6808f1',0,1,'eval-e1d930caa4be3dfe30544a67','answered','"answer 1"',1.0,NULL,'10a05eae026359d6321551a5','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.51326656341552734375e-02,1.79821676688001537329e+09);
INSERT INTO "trials" VALUES(9,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','5','fec1fa122d37361441953071',0,1,'eval-9bc1ad1fac99a3dc4f82113f','answered','"answer 5"',1.0,NULL,'3dc3180a3a8952ba73214e03','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,2.4627208709716796875e-02,1.79821676690235161778e+09);
INSERT INTO "trials" VALUES(10,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','2','21a0af70f90e585a1688fc0d',0,1,'eval-a55a779df5bb4a6606bc358b','answered','"answer 2"',1.0,NULL,'d05824f7ae94b3e6f92de061','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,0.0325922966003418,1.79821676691437482833e+09);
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
CREATE INDEX ix_trials_session ON trials (agent, session);
COMMIT;
