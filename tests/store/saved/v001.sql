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
INSERT INTO "calls" VALUES(1,'c74a0f98c864f2e5f27bd45a','research','eval-81d21a095230b252ab3258ad','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819162266639971737e+09,1.0092258453369140625e-02,NULL,NULL);
INSERT INTO "calls" VALUES(2,'ad52c3bb54767e0fd9c54738','research','eval-81d21a095230b252ab3258ad','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1798191622.68831,5.38158416748046875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(3,'655c5bdcbeeb899e71eea23d','research','eval-ef35f9a7bc5bcfd7b403b335','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162275058722503e+09,1.407527923583984375e-02,NULL,NULL);
INSERT INTO "calls" VALUES(4,'9cd877587876ac9c3800ff81','research','eval-2dae38f46054905b34193ce9','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819162275954961779e+09,9.891033172607421875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(5,'172145ed3a2c83e9e76b51d0','research','eval-a8e7a483d90b2e8e25cb5f41','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819162275594878201e+09,1.43754482269287109375e-02,NULL,NULL);
INSERT INTO "calls" VALUES(6,'c40273ea8b1383637e7b3486','research','eval-b144ad367b04b20949b5bf4b','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819162275963115695e+09,1.2770175933837890625e-02,NULL,NULL);
INSERT INTO "calls" VALUES(7,'be5c48f2fb75093f5fd7397a','research','eval-2dae38f46054905b34193ce9','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162278301429751e+09,1.413631439208984375e-02,NULL,NULL);
INSERT INTO "calls" VALUES(8,'06fe3d7587809d37823e6c19','research','eval-a8e7a483d90b2e8e25cb5f41','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1798191622.78454,1.29950046539306640625e-02,NULL,NULL);
INSERT INTO "calls" VALUES(9,'4c44be8e7c641512ec0511e0','research','eval-b144ad367b04b20949b5bf4b','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162278565406799e+09,1.204204559326171875e-02,NULL,NULL);
INSERT INTO "calls" VALUES(10,'db06400896fc50d16012230b','research','eval-ef35f9a7bc5bcfd7b403b335','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162278655624389e+09,1.4396190643310546875e-02,NULL,NULL);
INSERT INTO "calls" VALUES(11,'eb0af047de0a184d8a45d4bd','research','eval-56765f067c64c9c65a32e24b','eval',1,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819162288076758379e+09,1.06489658355712890625e-02,NULL,NULL);
INSERT INTO "calls" VALUES(12,'25d1b4488da83ce1d524d166','research','eval-d83080b387843d160d173f78','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162289247632029e+09,1.0557651519775390625e-02,NULL,NULL);
INSERT INTO "calls" VALUES(13,'ab6d42e98759a99ced5604da','research','eval-f727f751b3b143027802169d','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.7981916228942244053e+09,9.0434551239013671875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(14,'12feccc05d8ed0b7e2541abd','research','eval-16311cfc27701361575b484c','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162290501546866e+09,7.541656494140625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(15,'bb4c148f4d88993fec058be2','research','eval-56765f067c64c9c65a32e24b','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162291355204579e+09,5.806446075439453125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(16,'e627b43ff82556958eb5b98a','research','eval-f727f751b3b143027802169d','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162292044830322e+09,5.7246685028076171875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(17,'946646b47832739ec98746b6','research','eval-d83080b387843d160d173f78','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162292231631275e+09,1.12402439117431640625e-02,NULL,NULL);
INSERT INTO "calls" VALUES(18,'3a5a8ab6cb17fc4ad76d6f3d','research','eval-16311cfc27701361575b484c','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162293022894857e+09,3.589630126953125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(19,'0a90a523326c8fb37604f11d','research','eval-7ef83c4095c02891b92a81c3','eval',1,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162296923160549e+09,1.24950408935546875e-02,NULL,NULL);
INSERT INTO "calls" VALUES(20,'765f0e62c7d39f3e6e689bc5','research','eval-7ef83c4095c02891b92a81c3','eval',1,'solver','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162299895620349e+09,1.4461994171142578125e-02,NULL,NULL);
INSERT INTO "calls" VALUES(21,'261e04e2d0b4679528d041e0','research','open','live',NULL,'solver','large','7edaf020afc2746c3b95c528','large','m','chat',1,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162348648548129e+09,3.249645233154296875e-03,3.1058788299560546875e-03,NULL);
INSERT INTO "calls" VALUES(22,'fb5d64463a5f83ae86447354','research','user-0','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819162349624085423e+09,1.2035369873046875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(23,'b8078829bf211ac96a31bc0a','research','user-1','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162362811040879e+09,1.74808502197265625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(24,'6b88ab630e634bac96b5c4cd','research','user-2','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162378396630282e+09,0.00447535514831543,NULL,NULL);
INSERT INTO "calls" VALUES(25,'4b677018ba2f86280c17b487','research','user-3','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819162402218389509e+09,6.12354278564453125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(26,'3ce859900f7316cd02ab39b3','research','user-4','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819162419460964203e+09,4.51946258544921875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(27,'8795ff2f095e8df451bd6350','research','user-5','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819162436732554437e+09,5.3195953369140625e-03,NULL,NULL);
INSERT INTO "calls" VALUES(28,'a0c5aa3d07204203c1b1fde5','research','user-6','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162451385140422e+09,5.878925323486328125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(29,'0b1c78f227e031a4975311d5','research','user-7','live',NULL,'planner','large','7edaf020afc2746c3b95c528','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79819162464965105058e+09,5.0132274627685546875e-03,NULL,NULL);
INSERT INTO "calls" VALUES(30,'f5f9d8231ae34bc1a99b4fcb','research','user-8','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819162482372212411e+09,2.2404193878173828125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(31,'6b7182d8ad2bc036329f9bdd','research','user-9','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.7981916249649314881e+09,4.9610137939453125e-03,NULL,NULL);
INSERT INTO "calls" VALUES(32,'43a662baf24d8af093e99ab3','research','user-10','live',NULL,'planner','small','0f73e46e19987994e0e61f15','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79819162516996884342e+09,1.9352436065673828125e-03,NULL,NULL);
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
INSERT INTO "events" VALUES(1,'research',1.79819161999435615535e+09,'search_started','{"message": "Search 1 started (first start), with up to $5.", "search": 1, "reasons": ["first_start"], "budget_usd": 5.0}');
INSERT INTO "events" VALUES(2,'research',1798191623.19267,'search_finished','{"message": "Search 1 finished. The champion is still the best: planner=large, solver=large, scoring 99.0% at $0.012 a session. It ran 10 trials for $0.093 and reused 0.", "search": 1, "best": {"planner": "large", "solver": "large"}, "estimate": {"score": 0.9899209916798068, "cost_usd": 0.012, "latency_s": 0.02062516212463379}, "comparison": null, "stop_reason": "settled", "trials": 10, "reused": 0, "failed": 0, "unmeasured": 0, "spent_usd": 0.093, "problem": null, "contenders": [], "shifts": []}');
INSERT INTO "events" VALUES(3,'research',1.79819162500193762774e+09,'canary_started','{"message": "planner=small, solver=large is tested against the champion in live traffic. Exploration puts it at 92.2%, and its gain at +80.8 points.", "combo": {"planner": "small", "solver": "large"}, "comparison": null, "purpose": "live", "alpha": 0.025}');
CREATE TABLE lineups (
	id VARCHAR NOT NULL, 
	candidates VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "lineups" VALUES('0da6fe7173a0a7dccd70157e','{"planner": {"api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "key": "small", "name": "small", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "0.3", "cache_write_12h": "0.3", "cache_write_1h": "0.3", "input": "0.3", "output": "1.5"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "solver": {"api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}}');
INSERT INTO "lineups" VALUES('dcae8081a0bc46cbe193eaeb','{"planner": {"api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "solver": {"api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}}');
CREATE TABLE notes (
	name VARCHAR NOT NULL, 
	at DOUBLE NOT NULL, 
	value VARCHAR NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "notes" VALUES('config',1.7981916232881481648e+09,'{"configs":["a7a59c4fe216f553f26d5434","e2ab598f09a9341b6d496754"],"questions":0,"is_answered":true}');
CREATE TABLE plans (
	agent VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	"plan" VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	PRIMARY KEY (agent)
);
INSERT INTO "plans" VALUES('research',13,'{"champion":{"planner":"large","solver":"large"},"shares":[{"combo":{"planner":"small","solver":"large"},"share":0.5,"reason":"canary"}],"evicted":{},"version":13}','{"champion":{"planner":"large","solver":"large"},"former":[],"challenge":{"combo":{"planner":"small","solver":"large"},"arm":"f9c62d4e95fe944a45258e90","stage":"canary","since":1798191625.0019376,"comparison":null,"purpose":"live","duel":{"alpha":0.025,"cursor":[1798191625.1659493,22],"challenger":{"sessions":1,"score":{"count":1.0,"total":1.0,"squares":1.0},"cost_usd":{"count":1.0,"total":0.0006,"squares":3.5999999999999994e-7},"latency_s":{"count":1.0,"total":0.0019352436065673828,"squares":3.745167816759931e-6},"penalty":{"count":1.0,"total":0.0,"squares":0.0},"errors":{"count":1.0,"total":0.0,"squares":0.0},"unpaired":{"count":1.0,"total":1.0,"squares":1.0},"zeros_owed":0.0},"champion":{"sessions":0,"score":{"count":0.0,"total":0.0,"squares":0.0},"cost_usd":{"count":0.0,"total":0.0,"squares":0.0},"latency_s":{"count":0.0,"total":0.0,"squares":0.0},"penalty":{"count":0.0,"total":0.0,"squares":0.0},"errors":{"count":0.0,"total":0.0,"squares":0.0},"unpaired":{"count":0.0,"total":0.0,"squares":0.0},"zeros_owed":0.0},"gains":{"moments":{"count":0.0,"total":0.0,"squares":0.0},"weights":{}},"scored":{"count":1.0,"total":1.0,"squares":1.0},"unmatched":1}},"frozen":false,"seen":{"roles":{"planner":["large","small"],"solver":["large"]},"identities":{"large":"7edaf020afc2746c3b95c528","small":"0f73e46e19987994e0e61f15"},"prices":{"large":{"input":3.0,"output":15.0,"cache_read":0.3,"cache_write":3.75,"cache_write_1h":3.75,"cache_write_12h":3.75},"small":{"input":0.3,"output":1.5,"cache_read":0.3,"cache_write":0.3,"cache_write_1h":0.3,"cache_write_12h":0.3},"all models":{"digest":"fc264705aefef76e2cd20162"}},"version":"","objective":{"tolerance":0.01},"eval_set":null,"harness":"4fe06a465942600676dc443d","rubric":""},"due":[],"search":null,"searches":1,"retry":null,"problem":null,"barred":[],"evicted":{},"sighted":{},"recheck_due":false,"searched_at":1798191623.19267,"rechecked_at":1798191623.19267,"capped_until":0.0,"contenders":[],"stale":{},"regressions":{},"live":{"pace":{"source":"feedback","has_scores":true,"wait_s":0,"longest_s":3600,"takes_s":0.06556129455566406},"scored_share":1.0,"starved":false,"over_budget":false,"since":0.0,"survey":{"evidence":14,"weights":[[{"planner":"small","solver":"large"},1.0]],"leader":{"combo":{"planner":"small","solver":"large"},"score":0.9363840980045152,"cost_usd":0.0006121492440271509,"latency_s":0.0037718303727563933,"gain":0.828268242160024,"bar":-0.1,"chance":1.0},"challenger":{"combo":{"planner":"small","solver":"large"},"score":0.9363840980045152,"cost_usd":0.0006121492440271509,"latency_s":0.0037718303727563933,"gain":0.828268242160024,"bar":-0.1,"chance":1.0},"prospect":{"combo":{"planner":"small","solver":"large"},"score":0.9363840980045152,"cost_usd":0.0006121492440271509,"latency_s":0.0037718303727563933,"gain":0.828268242160024,"bar":-0.1,"chance":1.0},"score_variance":0.07142857142857142,"out_of_reach":false},"next_survey_at":1798191625.3902106,"watch":{"arm":"1c9d8d4924147c8744a6dc2a","usage_cursor":[0.0,0],"score_cursor":[0.0,0],"series":{},"repriced_at":0.0},"tests":1,"given_up":0.0,"resting":{},"outvoted":[],"repricing":[],"unfit":[],"forgiven_at":0.0}}');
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
INSERT INTO "searches" VALUES(1,'research',1,5000000000,93000000,1.79819162010772418971e+09,1.79819162303909182553e+09,'{"terms":"bed4af31b0eb9054fb374053","findings":{"best":{"planner":"large","solver":"large"},"estimate":{"score":0.9899209916798068,"cost_usd":0.012,"latency_s":0.02062516212463379},"comparison":null,"stop_reason":"settled","trials":10,"reused":0,"failed":0,"unmeasured":0,"spent_usd":0.093,"problem":null,"contenders":[],"shifts":[]}}');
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
INSERT INTO "sessions" VALUES(1,'research','eval-81d21a095230b252ab3258ad','{"planner":"small","solver":"large"}','0da6fe7173a0a7dccd70157e','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'6825379a3b2c8e0c03ac0238ff0f013aeac575bcc040eb9021b3ec70231672ac',1.79819162260814261432e+09,1.79819162260814261432e+09,NULL,1.79819162269369149211e+09,0.0,1.79819162270215344425e+09,2,2,0,0,6600000,0,1.5473842620849609375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(2,'research','eval-ef35f9a7bc5bcfd7b403b335','{"planner":"large","solver":"large"}','dcae8081a0bc46cbe193eaeb','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'7f76a27af786fa8abd84e87a6d896b9de22fd01c293781dcda7a2ac5a8dd366c',1.79819162272955393793e+09,1.79819162272955393793e+09,NULL,1.79819162280095243451e+09,0.0,1.79819162281274962426e+09,2,2,0,0,12000000,0,2.8471469879150390625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(3,'research','eval-a8e7a483d90b2e8e25cb5f41','{"planner":"small","solver":"large"}','0da6fe7173a0a7dccd70157e','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'99da1239beddb60aafdfc44d3f15de197eba6eea8617a71c2bbdb2a049539cae',1.79819162272978687287e+09,1.79819162272978687287e+09,NULL,1.79819162279753494261e+09,0.0,1.7981916228122870922e+09,2,2,0,0,6600000,0,2.7370452880859375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(4,'research','eval-b144ad367b04b20949b5bf4b','{"planner":"small","solver":"large"}','0da6fe7173a0a7dccd70157e','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'06d844c4fa8d2149725df089b7344e663b89211734a8bff155369632a94dc7ac',1.79819162273163437844e+09,1.79819162273163437844e+09,NULL,1.7981916227976961136e+09,0.0,1.79819162281256604194e+09,2,2,0,0,6600000,0,2.4812221527099609375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(5,'research','eval-2dae38f46054905b34193ce9','{"planner":"small","solver":"large"}','0da6fe7173a0a7dccd70157e','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'565e2f0e71ecde926ee09af594432c6b9cc7b7ec2dd252adc0ca437c9f91003d',1.79819162273169350627e+09,1.79819162273169350627e+09,NULL,1.79819162279715061185e+09,0.0,1.7981916228107101917e+09,2,2,0,0,6600000,0,2.4027347564697265625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(6,'research','eval-56765f067c64c9c65a32e24b','{"planner":"small","solver":"large"}','0da6fe7173a0a7dccd70157e','eval',0,'{"planner":"small","solver":"large"}','eval','f9c62d4e95fe944a45258e90',NULL,0,1.0,0,1,'c8f89d27d2f8d7b040ad9d6fc266b91ba23c3b2fdb704e1b56700aa7e15a7104',1.79819162285874366759e+09,1.79819162285874366759e+09,NULL,1.79819162291935849195e+09,0.0,1.79819162293816089633e+09,2,2,0,0,6600000,0,1.64554119110107421875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(7,'research','eval-d83080b387843d160d173f78','{"planner":"large","solver":"large"}','dcae8081a0bc46cbe193eaeb','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'3c6fada37668c02ede9e2f4349d77b59bf1d23351cc9fda629fdc31d595e5c93',1.79819162287522101399e+09,1.79819162287522101399e+09,NULL,1.79819162293355655673e+09,0.0,1.79819162294219803805e+09,2,2,0,0,12000000,0,2.17978954315185546875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(8,'research','eval-f727f751b3b143027802169d','{"planner":"large","solver":"large"}','dcae8081a0bc46cbe193eaeb','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'f2802b79c6387964e57a7f79eac2bacc1000d23c14a4db3c4c0c12e174757c8d',1.79819162287540626529e+09,1.79819162287540626529e+09,NULL,1.79819162292617297166e+09,0.0,1.79819162294102406502e+09,2,2,0,0,12000000,0,1.4768123626708984375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(9,'research','eval-16311cfc27701361575b484c','{"planner":"large","solver":"large"}','dcae8081a0bc46cbe193eaeb','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'2195ee2790b8124e69f0d5be7b47111f03d9007a5ba18af21ab24ab35b3b77df',1.79819162287564349176e+09,1.79819162287564349176e+09,NULL,1.79819162293381857873e+09,0.0,1.79819162294514441492e+09,2,2,0,0,12000000,0,1.113128662109375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(10,'research','eval-7ef83c4095c02891b92a81c3','{"planner":"large","solver":"large"}','dcae8081a0bc46cbe193eaeb','eval',0,'{"planner":"large","solver":"large"}','eval','1c9d8d4924147c8744a6dc2a',NULL,0,1.0,0,1,'63d71b9d72e04a53b82f3b2c6abde547e73732014e7a6f498d4f8e52bb0a2c13',1.79819162296092247962e+09,1.79819162296092247962e+09,NULL,1.79819162301341819759e+09,0.0,1.79819162301717281344e+09,2,2,0,0,12000000,0,2.6957035064697265625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(11,'research','open','{"planner":"large","solver":"large"}','dcae8081a0bc46cbe193eaeb','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,3,0.5,1,NULL,NULL,1.79819162348347473144e+09,1.79819162348347473144e+09,NULL,1.7981916234897351265e+09,0.0,NULL,1,0,0,0,6000000,0,3.249645233154296875e-03,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(12,'research','user-0','{"planner":"small","solver":"large"}','0da6fe7173a0a7dccd70157e','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,3,4.99999999999999944488e-01,1,NULL,NULL,1.79819162349491667744e+09,1.79819162349491667744e+09,NULL,1.79819162349744439128e+09,0.0,1.79819162350983476634e+09,1,0,0,0,600000,0,1.2035369873046875e-03,1.0,1798191623.50103,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(13,'research','user-1','{"planner":"large","solver":"large"}','dcae8081a0bc46cbe193eaeb','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,4,0.5,1,NULL,NULL,1798191623.6268,1798191623.6268,NULL,1.79819162362985849375e+09,0.0,1.79819162365126395224e+09,1,0,0,0,6000000,0,1.74808502197265625e-03,0.0,1.79819162364145302768e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(14,'research','user-2','{"planner":"large","solver":"large"}','dcae8081a0bc46cbe193eaeb','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,4,0.5,1,NULL,NULL,1.79819162377664613721e+09,1.79819162377664613721e+09,NULL,1.79819162378844165806e+09,0.0,1.79819162384220743175e+09,1,0,0,0,6000000,0,0.00447535514831543,0.0,1.7981916238092427254e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(15,'research','user-3','{"planner":"small","solver":"large"}','0da6fe7173a0a7dccd70157e','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,5,0.5,1,NULL,NULL,1.79819162401540088656e+09,1.79819162401540088656e+09,NULL,1.79819162402830743782e+09,0.0,1.79819162404466390608e+09,1,0,0,0,600000,0,6.12354278564453125e-03,1.0,1.79819162403306698804e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(16,'research','user-4','{"planner":"small","solver":"large"}','0da6fe7173a0a7dccd70157e','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,6,0.5,1,NULL,NULL,1.79819162418230152128e+09,1.79819162418230152128e+09,NULL,1.79819162419912910466e+09,0.0,1.79819162423865985863e+09,1,0,0,0,600000,0,4.51946258544921875e-03,1.0,1.79819162421520543099e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(17,'research','user-5','{"planner":"small","solver":"large"}','0da6fe7173a0a7dccd70157e','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,7,0.5,1,NULL,NULL,1.79819162435824751854e+09,1.79819162435824751854e+09,NULL,1.79819162437264513966e+09,0.0,1.79819162438408446311e+09,1,0,0,0,600000,0,5.3195953369140625e-03,1.0,1.79819162437642240523e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(18,'research','user-6','{"planner":"large","solver":"large"}','dcae8081a0bc46cbe193eaeb','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,8,0.5,1,NULL,NULL,1.79819162451224112513e+09,1.79819162451224112513e+09,NULL,1.79819162451973032948e+09,0.0,1.79819162452973341941e+09,1,0,0,0,6000000,0,5.878925323486328125e-03,0.0,1.79819162452321457861e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(19,'research','user-7','{"planner":"large","solver":"large"}','dcae8081a0bc46cbe193eaeb','champion',0,'{"planner":"large","solver":"large"}','champion','1c9d8d4924147c8744a6dc2a',NULL,9,0.5,1,NULL,NULL,1.79819162464638853077e+09,1.79819162464638853077e+09,NULL,1.79819162465466427804e+09,0.0,1.79819162469831848143e+09,1,0,0,0,6000000,0,5.0132274627685546875e-03,0.0,1.79819162467125940327e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(20,'research','user-8','{"planner":"small","solver":"large"}','0da6fe7173a0a7dccd70157e','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,10,0.5,1,NULL,NULL,1.79819162482158637051e+09,1.79819162482158637051e+09,NULL,1.79819162482596254341e+09,0.0,1.79819162483888339999e+09,1,0,0,0,600000,0,2.2404193878173828125e-03,1.0,1.79819162483089876177e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(21,'research','user-9','{"planner":"small","solver":"large"}','0da6fe7173a0a7dccd70157e','explore',0,'{"planner":"small","solver":"large"}','explore','f9c62d4e95fe944a45258e90',NULL,10,0.5,1,NULL,NULL,1.79819162495928573609e+09,1.79819162495928573609e+09,NULL,1.79819162496989250177e+09,0.0,1.79819162502866387366e+09,1,0,0,0,600000,0,4.9610137939453125e-03,1.0,1.79819162499694800384e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(22,'research','user-10','{"planner":"small","solver":"large"}','0da6fe7173a0a7dccd70157e','canary',0,'{"planner":"small","solver":"large"}','canary','f9c62d4e95fe944a45258e90',NULL,11,0.5,1,NULL,NULL,1.79819162516594934463e+09,1.79819162516594934463e+09,NULL,1.79819162517190408705e+09,0.0,1.79819162518242621419e+09,1,0,0,0,600000,0,1.9352436065673828125e-03,1.0,1.79819162517528724669e+09,NULL,0,NULL,NULL,NULL,NULL);
CREATE TABLE sightings (
	agent VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	subject VARCHAR NOT NULL, 
	scope VARCHAR NOT NULL, 
	value VARCHAR NOT NULL, 
	first_at DOUBLE NOT NULL, 
	PRIMARY KEY (agent, kind, subject, scope, value)
);
INSERT INTO "sightings" VALUES('research','served_model','large','7edaf020afc2746c3b95c528 stream','m',1.79819162348648548129e+09);
INSERT INTO "sightings" VALUES('research','served_model','small','0f73e46e19987994e0e61f15 whole','small',1.79819162349624085423e+09);
INSERT INTO "sightings" VALUES('research','served_model','large','7edaf020afc2746c3b95c528 whole','large',1.79819162362811040879e+09);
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
INSERT INTO "spend" VALUES('research',20812,'live','large',5,30000000,5000,0,0);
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
INSERT INTO "trials" VALUES(1,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','4','584a1a2a5a2a8a0f5a7f7a89',0,1,'eval-81d21a095230b252ab3258ad','answered','"no idea"',0.0,NULL,'7043a665669c84b63b42fff7','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.5473842620849609375e-02,1.79819162271205139165e+09);
INSERT INTO "trials" VALUES(2,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','5','fec1fa122d37361441953071',0,1,'eval-2dae38f46054905b34193ce9','answered','"no idea"',0.0,NULL,'3dc3180a3a8952ba73214e03','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,2.4027347564697265625e-02,1.79819162283060312267e+09);
INSERT INTO "trials" VALUES(3,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','1','c8c6ac7dde31e6485c6808f1',0,1,'eval-b144ad367b04b20949b5bf4b','answered','"no idea"',0.0,NULL,'10a05eae026359d6321551a5','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,2.4812221527099609375e-02,1.79819162283076024056e+09);
INSERT INTO "trials" VALUES(4,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','4','584a1a2a5a2a8a0f5a7f7a89',0,1,'eval-ef35f9a7bc5bcfd7b403b335','answered','"answer 4"',1.0,NULL,'7043a665669c84b63b42fff7','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,2.8471469879150390625e-02,1.79819162283080291749e+09);
INSERT INTO "trials" VALUES(5,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','0','eec854f714c606728d8adc3f',0,1,'eval-a8e7a483d90b2e8e25cb5f41','answered','"no idea"',0.0,NULL,'bf710909a7a55204426c2f10','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,2.7370452880859375e-02,1.79819162284868788717e+09);
INSERT INTO "trials" VALUES(6,'research','f9c62d4e95fe944a45258e90','{"planner":"small","solver":"large"}','2','21a0af70f90e585a1688fc0d',0,1,'eval-56765f067c64c9c65a32e24b','answered','"no idea"',0.0,NULL,'d05824f7ae94b3e6f92de061','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.64554119110107421875e-02,1.79819162294905447955e+09);
INSERT INTO "trials" VALUES(7,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','5','fec1fa122d37361441953071',0,1,'eval-16311cfc27701361575b484c','answered','"answer 5"',1.0,NULL,'3dc3180a3a8952ba73214e03','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.113128662109375e-02,1.79819162295115232471e+09);
INSERT INTO "trials" VALUES(8,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','0','eec854f714c606728d8adc3f',0,1,'eval-d83080b387843d160d173f78','answered','"answer 0"',1.0,NULL,'bf710909a7a55204426c2f10','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,2.17978954315185546875e-02,1.79819162295392298697e+09);
INSERT INTO "trials" VALUES(9,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','1','c8c6ac7dde31e6485c6808f1',0,1,'eval-f727f751b3b143027802169d','answered','"answer 1"',1.0,NULL,'10a05eae026359d6321551a5','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.4768123626708984375e-02,1.79819162295400881762e+09);
INSERT INTO "trials" VALUES(10,'research','1c9d8d4924147c8744a6dc2a','{"planner":"large","solver":"large"}','2','21a0af70f90e585a1688fc0d',0,1,'eval-7ef83c4095c02891b92a81c3','answered','"answer 2"',1.0,NULL,'d05824f7ae94b3e6f92de061','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,2.6957035064697265625e-02,1.7981916230200455189e+09);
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
