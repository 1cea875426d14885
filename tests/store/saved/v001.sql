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
	waited_s DOUBLE, 
	first_token_s DOUBLE, 
	content VARCHAR, 
	PRIMARY KEY (serial), 
	UNIQUE (request_id)
);
INSERT INTO "calls" VALUES(1,'bccd77afba9186f932f8b2af','research','eval-abb495416ae06ba3fd38ebf8','','eval',1,'planner','small','6e5205ae0e9bc866a97a54d0','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822185548799943922e+09,2.1517276763916015625e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(2,'bc5ca29c7ed9fd1c3c54ab1b','research','eval-abb495416ae06ba3fd38ebf8','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.7982218555140633583e+09,4.75215911865234375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(3,'d4bddb394bbba98a7dc63db0','research','eval-46a30f3f31fd92111d674535','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822185559710240364e+09,1.7742633819580078125e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(4,'0542fe80f9628157b1335674','research','eval-4b63d52293b4f20da796f98e','','eval',1,'planner','small','6e5205ae0e9bc866a97a54d0','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822185560363984112e+09,2.587413787841796875e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(5,'5fd3107b339b33e8dff2495f','research','eval-939b4605168284694f4832f9','','eval',1,'planner','small','6e5205ae0e9bc866a97a54d0','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1798221855.60383,2.62868404388427734375e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(6,'e643e5704969a024e1da668d','research','eval-3c90686107b0321234bab5bf','','eval',1,'planner','small','6e5205ae0e9bc866a97a54d0','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822185560392403596e+09,0.0354609489440918,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(7,'2a4443fe6ff79a085d5dc681','research','eval-46a30f3f31fd92111d674535','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.7982218556397922039e+09,1.33688449859619140625e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(8,'4e2b5030a8f059ab9b8f2b6a','research','eval-4b63d52293b4f20da796f98e','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822185564253878595e+09,1.80690288543701171875e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(9,'e089cd2b9958e05e988d3afa','research','eval-939b4605168284694f4832f9','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822185564536857604e+09,2.6336193084716796875e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(10,'4c42b0cc17e76c11537629b4','research','eval-3c90686107b0321234bab5bf','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822185565528082848e+09,2.7857303619384765625e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(11,'792d694721c838e475f6edaa','research','eval-0d1f6f8854eb1215453347aa','','eval',1,'planner','small','6e5205ae0e9bc866a97a54d0','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822185573136186604e+09,6.7310333251953125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(12,'1dbb0a2844474893f393e22a','research','eval-0d1f6f8854eb1215453347aa','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822185574448084825e+09,8.7864398956298828125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(13,'b71b9e6602fc0870c8fb0208','research','eval-c2ee048958c4f33e11cf6e4e','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822185579357886309e+09,1.3082981109619140625e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(14,'39d4cec98dab3c5296beb258','research','eval-bdc171bd496a0b2504f55ee1','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822185580807423588e+09,2.24702358245849609375e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(15,'bf9630343a3117953cabf5d9','research','eval-be8817e84b1bfc4407e955b9','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.7982218558081772327e+09,2.2767543792724609375e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(16,'1625a55a93f6e4f6c06ef727','research','eval-40063ebc8310e6f3e7351d95','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822185580823040015e+09,2.2914886474609375e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(17,'54145a0aabdc0c6067516245','research','eval-c2ee048958c4f33e11cf6e4e','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822185581567311292e+09,1.56362056732177734375e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(18,'30264c51a26fa2020b8570dd','research','eval-bdc171bd496a0b2504f55ee1','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822185585789513589e+09,1.7092227935791015625e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(19,'0839a172d53dd0da60958464','research','eval-be8817e84b1bfc4407e955b9','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822185585806322092e+09,1.72712802886962890625e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(20,'c633cfd99dbf804c4fb45134','research','eval-40063ebc8310e6f3e7351d95','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822185585815978053e+09,1.7373561859130859375e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(21,'e40fae3e0cc4069bb943bdd4','research','open','','live',NULL,'solver','large','6d4428728e6dcdef7b974f34','large','m','chat',1,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.7982218562939374447e+09,2.0754337310791015625e-03,NULL,1.95026397705078125e-03,NULL);
INSERT INTO "calls" VALUES(22,'1dd32c6c9ba3ec9119dcdabc','research','billed','team=search','live',NULL,'planner','small','6e5205ae0e9bc866a97a54d0','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822185633375334744e+09,1.54209136962890625e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(23,'a5c79cefae60d692abbe9755','research','billed','team=search','live',NULL,'planner','small','6e5205ae0e9bc866a97a54d0','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822185633716607089e+09,1.1832714080810546875e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(24,'f459c399a3ea82eaf949be98','research','billed','team=search','live',NULL,'planner','small','6e5205ae0e9bc866a97a54d0','small',NULL,'chat',0,402,'breach',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,1.79822185633955335614e+09,0.0,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(25,'585d9aa7ff128830595f562e','research','user-0','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822185634150147432e+09,8.62598419189453125e-04,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(26,'d07ff355109d0f839f398707','research','user-1','','live',NULL,'planner','small','6e5205ae0e9bc866a97a54d0','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822185646734333036e+09,1.4894008636474609375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(27,'3a695c5f481aa1ed3732d3d3','research','user-2','','live',NULL,'planner','small','6e5205ae0e9bc866a97a54d0','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822185658769273758e+09,1.713275909423828125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(28,'7397e3017e68a75508abc2ab','research','user-3','','live',NULL,'planner','small','6e5205ae0e9bc866a97a54d0','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822185671112203591e+09,1.5957355499267578125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(29,'6ae6372848a64107ef5454ca','research','user-4','','live',NULL,'planner','small','6e5205ae0e9bc866a97a54d0','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822185683469200128e+09,1.3248920440673828125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(30,'9857365fb859300399a76540','research','user-5','','live',NULL,'planner','small','6e5205ae0e9bc866a97a54d0','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822185695067381853e+09,1.3554096221923828125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(31,'18bd179419cb57865c1fd169','research','user-6','','live',NULL,'planner','small','6e5205ae0e9bc866a97a54d0','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822185706836938862e+09,1.2347698211669921875e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(32,'2b0c0849a4986d193cafd68d','research','user-7','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822185718404984472e+09,1.0449886322021484375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(33,'feb906c6600bc7c8102fa534','research','user-8','','live',NULL,'planner','small','6e5205ae0e9bc866a97a54d0','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.7982218573012309074e+09,1.6205310821533203125e-03,NULL,NULL,NULL);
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
INSERT INTO "events" VALUES(1,'research',1.79822185261799478528e+09,'search_started','{"message": "Search 1 started (first start), with up to $5.", "search": 1, "reasons": ["first_start"], "budget_usd": 5.0}');
INSERT INTO "events" VALUES(2,'research',1.79822185601700830458e+09,'search_finished','{"message": "Search 1 finished. The champion is still the best: planner=large, solver=large, scoring 99.0% at $0.012 a session. It ran 10 trials for $0.093 and reused 0.", "search": 1, "best": {"planner": "large", "solver": "large"}, "estimate": {"score": 0.9899209916798072, "cost_usd": 0.012, "latency_s": 0.0359440803527832}, "comparison": null, "stop_reason": "settled", "trials": 10, "reused": 0, "failed": 0, "unmeasured": 0, "spent_usd": 0.093, "problem": null, "contenders": [], "shifts": [], "segments": {}}');
INSERT INTO "events" VALUES(3,'research',1.79822185629841780661e+09,'promoted','{"message": "In the segment billing: planner=small, solver=large is the new champion. An operator promoted it.", "combo": {"planner": "small", "solver": "large"}, "previous": {"planner": "large", "solver": "large"}, "comparison": null, "by": "operator", "segment": "billing"}');
INSERT INTO "events" VALUES(4,'research',1.79822185721642518042e+09,'canary_started','{"message": "planner=small, solver=large is tested against the champion in live traffic. Exploration puts it at 93.4%, and its gain at +75.2 points.", "combo": {"planner": "small", "solver": "large"}, "comparison": null, "purpose": "live", "alpha": 0.025}');
CREATE TABLE lineups (
	id VARCHAR NOT NULL, 
	candidates VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "lineups" VALUES('0941cf756e88efe7c8ff9c2e','{"planner": {"advisor": {"candidate": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "context": null, "max_uses": 3, "native": false}, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": "Be brief.", "key": "small", "name": "small", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "0.3", "cache_write_12h": "0.3", "cache_write_1h": "0.3", "input": "0.3", "output": "1.5"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "solver": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}}');
INSERT INTO "lineups" VALUES('86dbcec517051c74eb3f7494','{"planner": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "solver": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}}');
CREATE TABLE notes (
	name VARCHAR NOT NULL, 
	at DOUBLE NOT NULL, 
	value VARCHAR NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "notes" VALUES('config',1.79822185616030716893e+09,'{"configs":["73bf07e2d082499a1c70b8e2","3e482a7e62186a663ea1b76d"],"questions":0,"is_answered":true}');
CREATE TABLE plans (
	agent VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	"plan" VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	PRIMARY KEY (agent)
);
INSERT INTO "plans" VALUES('research',11,'{"champion":{"planner":"large","solver":"large"},"shares":[{"combo":{"planner":"small","solver":"large"},"share":0.5,"reason":"canary"}],"evicted":{},"version":11,"segments":{"billing":{"champion":{"planner":"small","solver":"large"},"shares":[{"combo":{"planner":"large","solver":"large"},"share":0.15811388300841897,"reason":"explore"}],"evicted":{},"version":11,"segments":{}}}}','{"champion":{"planner":"large","solver":"large"},"former":[],"first_champion":{"planner":"large","solver":"large"},"challenge":{"combo":{"planner":"small","solver":"large"},"arm":"706a9d14b45a6fdfb275f17c","stage":"canary","since":1798221857.2164252,"comparison":null,"purpose":"live","duel":{"alpha":0.025,"cursor":[1798221857.2997153,21],"challenger":{"sessions":1,"score":{"count":1.0,"total":1.0,"squares":1.0},"cost_usd":{"count":1.0,"total":0.0006,"squares":3.5999999999999994e-7},"latency_s":{"count":1.0,"total":0.0016205310821533203,"squares":2.6261209882250114e-6},"penalty":{"count":1.0,"total":0.0,"squares":0.0},"errors":{"count":1.0,"total":0.0,"squares":0.0},"unpaired":{"count":1.0,"total":1.0,"squares":1.0},"zeros_owed":0.0},"champion":{"sessions":0,"score":{"count":0.0,"total":0.0,"squares":0.0},"cost_usd":{"count":0.0,"total":0.0,"squares":0.0},"latency_s":{"count":0.0,"total":0.0,"squares":0.0},"penalty":{"count":0.0,"total":0.0,"squares":0.0},"errors":{"count":0.0,"total":0.0,"squares":0.0},"unpaired":{"count":0.0,"total":0.0,"squares":0.0},"zeros_owed":0.0},"gains":{"moments":{"count":0.0,"total":0.0,"squares":0.0},"weights":{}},"scored":{"count":1.0,"total":1.0,"squares":1.0},"unmatched":1,"looks_back":false,"waiting":[]}},"frozen":false,"seen":{"roles":{"planner":["large","small"],"solver":["large"]},"identities":{"large":"6d4428728e6dcdef7b974f34","small":"6e5205ae0e9bc866a97a54d0"},"prices":{"large":{"input":3.0,"output":15.0,"cache_read":0.3,"cache_write":3.75,"cache_write_1h":3.75,"cache_write_12h":3.75},"small":{"input":0.3,"output":1.5,"cache_read":0.3,"cache_write":0.3,"cache_write_1h":0.3,"cache_write_12h":0.3,"advisor":{"input":3.0,"output":15.0,"cache_read":0.3,"cache_write":3.75,"cache_write_1h":3.75,"cache_write_12h":3.75}},"all models":{"digest":"fc264705aefef76e2cd20162"}},"version":"","objective":{"tolerance":0.01},"eval_set":null,"harness":"4e9499be27af44b59718b0c6","rubric":"","rules":[]},"due":[],"search":null,"searches":1,"retry":null,"problem":null,"barred":[],"evicted":{},"sighted":{},"recheck_due":false,"searched_at":1798221856.0170083,"rechecked_at":1798221856.0170083,"capped_until":0.0,"contenders":[],"stale":{},"regressions":{},"live":{"pace":{"source":"feedback","has_scores":true,"wait_s":0,"longest_s":3600,"takes_s":0.014089822769165039},"scored_share":1.0,"starved":false,"over_budget":false,"since":0.0,"survey":{"evidence":11,"weights":[[{"planner":"small","solver":"large"},1.0]],"leader":{"combo":{"planner":"small","solver":"large"},"score":0.9467041820830426,"cost_usd":0.0006111778279261226,"latency_s":0.0014687445060166794,"gain":0.7743468589574571,"bar":-0.1,"chance":1.0},"challenger":{"combo":{"planner":"small","solver":"large"},"score":0.9467041820830426,"cost_usd":0.0006111778279261226,"latency_s":0.0014687445060166794,"gain":0.7743468589574571,"bar":-0.1,"chance":1.0},"prospect":{"combo":{"planner":"small","solver":"large"},"score":0.9467041820830426,"cost_usd":0.0006111778279261226,"latency_s":0.0014687445060166794,"gain":0.7743468589574571,"bar":-0.1,"chance":1.0},"score_variance":0.08333333333333333,"out_of_reach":false},"next_survey_at":1798221857.4182484,"watch":{"arm":"98f16a11f9bbbe8b53421c3c","usage_cursor":[1798221857.1828506,20],"score_cursor":[1798221857.1828506,20],"series":{"quality":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798221856.3405523,"values":{"count":2.0,"total":0.0,"squares":0.0}}]},"errors":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798221856.3405523,"values":{"count":2.0,"total":0.0,"squares":0.0}}]},"cost":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798221856.3405523,"values":{"count":2.0,"total":0.012,"squares":0.000072}}]},"log cost":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798221856.3405523,"values":{"count":2.0,"total":-10.231658313949522,"squares":52.343415926706186}}]},"latency":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798221856.3405523,"values":{"count":2.0,"total":0.0019075870513916016,"squares":1.8360772742198606e-6}}]},"log latency":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798221856.3405523,"values":{"count":2.0,"total":-2.764973024727164,"squares":3.8225381778448844}}]}},"repriced_at":0.0},"serves_since":1798221852.6179948,"tests":1,"given_up":0.0,"resting":{},"outvoted":[],"repricing":[],"unfit":[],"forgiven_at":0.0},"segments":{"billing":{"state":{"champion":{"planner":"small","solver":"large"},"former":[{"planner":"large","solver":"large"}],"first_champion":null,"challenge":null,"frozen":false,"seen":null,"due":[],"search":null,"searches":0,"retry":null,"problem":null,"barred":[],"evicted":{},"sighted":{},"recheck_due":false,"searched_at":null,"rechecked_at":null,"capped_until":0.0,"contenders":[],"stale":{},"regressions":{},"live":{"pace":{"source":"feedback","has_scores":true,"wait_s":0,"longest_s":3600,"takes_s":0.014089822769165039},"scored_share":1.0,"starved":false,"over_budget":false,"since":0.0,"survey":{"evidence":11,"weights":[[{"planner":"large","solver":"large"},0.15811388300841897]],"leader":null,"challenger":null,"prospect":{"combo":{"planner":"large","solver":"large"},"score":0.2518193596129866,"cost_usd":0.005032824838730631,"latency_s":0.0009983399658117975,"gain":-0.580544808606592,"bar":0.0,"chance":0.035},"score_variance":0.08333333333333333,"out_of_reach":false},"next_survey_at":1798221857.4182484,"watch":{"arm":"706a9d14b45a6fdfb275f17c","usage_cursor":[1798221856.3326273,12],"score_cursor":[1798221856.3326273,12],"series":{"errors":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798221856.3326273,"values":{"count":1.0,"total":1.0,"squares":1.0}}]}},"repriced_at":0.0},"serves_since":1798221856.3009868,"tests":0,"given_up":0.0,"resting":{},"outvoted":[],"repricing":[],"unfit":[],"forgiven_at":0.0},"segments":{},"segment_search":null},"is_own":true,"joined":null}},"segment_search":null}');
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
INSERT INTO "searches" VALUES(1,'research',1,5000000000,93000000,1.79822185266112661355e+09,1.79822185596749186515e+09,'{"terms":"fa5bf5ad0e7111cc648cce85","findings":{"best":{"planner":"large","solver":"large"},"estimate":{"score":0.9899209916798072,"cost_usd":0.012,"latency_s":0.0359440803527832},"comparison":null,"stop_reason":"settled","trials":10,"reused":0,"failed":0,"unmeasured":0,"spent_usd":0.093,"problem":null,"contenders":[],"shifts":[],"segments":{}}}');
CREATE TABLE served (
	agent VARCHAR NOT NULL, 
	combo VARCHAR NOT NULL, 
	segment VARCHAR NOT NULL, 
	sessions BIGINT NOT NULL, 
	cost_nano BIGINT NOT NULL, 
	PRIMARY KEY (agent, combo, segment)
);
INSERT INTO "served" VALUES('research','{"planner":"small","solver":"large"}','',8,10200000);
INSERT INTO "served" VALUES('research','{"planner":"large","solver":"large"}','',2,12000000);
INSERT INTO "served" VALUES('research','{"planner":"small","solver":"large"}','billing',1,1200000);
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
	breach VARCHAR, 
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
INSERT INTO "sessions" VALUES(1,'research','eval-abb495416ae06ba3fd38ebf8','','{"planner":"small","solver":"large"}','0941cf756e88efe7c8ff9c2e','eval',0,'{"planner":"small","solver":"large"}','eval','706a9d14b45a6fdfb275f17c',NULL,0,1.0,0,1,'c0e60d1c6bcc9bc09c2d7b1f70178d2988da61c6c20bdab6265fce83c4ee1ed3',1.79822185540311837203e+09,1.79822185540311837203e+09,NULL,1.79822185551881551747e+09,0.0,1.79822185552414846422e+09,2,2,0,0,NULL,6600000,0,2.6269435882568359375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(2,'research','eval-46a30f3f31fd92111d674535','','{"planner":"large","solver":"large"}','86dbcec517051c74eb3f7494','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'cf4039f4bd6d4c913634b32da23099a5e6e0493328c137ae9d0974b8cb1f0262',1798221855.56818,1798221855.56818,NULL,1.79822185565316104887e+09,0.0,1.79822185566408920291e+09,2,2,0,0,NULL,12000000,0,3.11114788055419921875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(3,'research','eval-4b63d52293b4f20da796f98e','','{"planner":"small","solver":"large"}','0941cf756e88efe7c8ff9c2e','eval',0,'{"planner":"small","solver":"large"}','eval','706a9d14b45a6fdfb275f17c',NULL,0,1.0,0,1,'ab68870989c228068eca7745db9665e97d6fda1bab4b36190b31231d8cff7e35',1.79822185556841063498e+09,1.79822185556841063498e+09,NULL,1.79822185566060781473e+09,0.0,1.7982218556800107956e+09,2,2,0,0,NULL,6600000,0,4.39431667327880859375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(4,'research','eval-939b4605168284694f4832f9','','{"planner":"small","solver":"large"}','0941cf756e88efe7c8ff9c2e','eval',0,'{"planner":"small","solver":"large"}','eval','706a9d14b45a6fdfb275f17c',NULL,0,1.0,0,1,'f72c456f5bcf509c33a4bf01a64011ca60eff2480ebea6ac5893354aab354d4e',1.79822185557017779353e+09,1.79822185557017779353e+09,NULL,1.79822185567170476916e+09,0.0,1.79822185568620061878e+09,2,2,0,0,NULL,6600000,0,5.26230335235595703125e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(5,'research','eval-3c90686107b0321234bab5bf','','{"planner":"small","solver":"large"}','0941cf756e88efe7c8ff9c2e','eval',0,'{"planner":"small","solver":"large"}','eval','706a9d14b45a6fdfb275f17c',NULL,0,1.0,0,1,'36601820dbaa5b7c754ef9d231b49c042541820a9d5677e40380f1ce28348da8',1.79822185557883739469e+09,1.79822185557883739469e+09,NULL,1.7982218556831381321e+09,0.0,1.79822185569189667698e+09,2,2,0,0,NULL,6600000,0,6.33182525634765625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(6,'research','eval-0d1f6f8854eb1215453347aa','','{"planner":"small","solver":"large"}','0941cf756e88efe7c8ff9c2e','eval',0,'{"planner":"small","solver":"large"}','eval','706a9d14b45a6fdfb275f17c',NULL,0,1.0,0,1,'807643daee1413d737298286e107c4fff7e4157df6537ef602c4b47df1ca6554',1.79822185570380854604e+09,1.79822185570380854604e+09,NULL,1.79822185575326728814e+09,0.0,1.79822185576008367535e+09,2,2,0,0,NULL,6600000,0,1.55174732208251953125e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(7,'research','eval-c2ee048958c4f33e11cf6e4e','','{"planner":"large","solver":"large"}','86dbcec517051c74eb3f7494','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'1d6fd731a3a1cc66febaa574ce4ff9f131f81e7088d63f25a09b5c9e093dd1cf',1.79822185576798367501e+09,1.79822185576798367501e+09,NULL,1.79822185583130931857e+09,0.0,1.79822185585021519661e+09,2,2,0,0,NULL,12000000,0,2.87191867828369140625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(8,'research','eval-bdc171bd496a0b2504f55ee1','','{"planner":"large","solver":"large"}','86dbcec517051c74eb3f7494','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'843af36e89b58bbf262bc43aa482e28b5d63de2f0c3ee107be35e85fffad3970',1.79822185576819419854e+09,1.79822185576819419854e+09,NULL,1.79822185587498736382e+09,0.0,1.79822185587920308109e+09,2,2,0,0,NULL,12000000,0,3.95624637603759765625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(9,'research','eval-be8817e84b1bfc4407e955b9','','{"planner":"large","solver":"large"}','86dbcec517051c74eb3f7494','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'3f29a21b9e01bf4562ff855ffaa52f32a40f83831fab7c2f784d7b5eac47f01e',1.7982218557686536312e+09,1.7982218557686536312e+09,NULL,1.79822185587533450125e+09,0.0,1.79822185588060021402e+09,2,2,0,0,NULL,12000000,0,0.0400388240814209,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(10,'research','eval-40063ebc8310e6f3e7351d95','','{"planner":"large","solver":"large"}','86dbcec517051c74eb3f7494','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'de2d78b0c65913ce3349291aad794872dc578edfdcf4320b6a5ed3de24ff525f',1.79822185580040597909e+09,1.79822185580040597909e+09,NULL,1.79822185587553334232e+09,0.0,1.79822185588363146779e+09,2,2,0,0,NULL,12000000,0,4.0288448333740234375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(11,'research','open','','{"planner":"small","solver":"large"}','0941cf756e88efe7c8ff9c2e','explore',0,'{"planner":"small","solver":"large"}','explore','706a9d14b45a6fdfb275f17c',NULL,3,0.5,1,NULL,NULL,1.79822185627605485918e+09,1.79822185627605485918e+09,NULL,1.79822185629601287836e+09,0.0,NULL,1,0,0,0,NULL,6000000,0,2.0754337310791015625e-03,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(12,'research','billed','team=search','{"planner":"small","solver":"large"}','0941cf756e88efe7c8ff9c2e','champion',0,'{"planner":"small","solver":"large"}','champion','706a9d14b45a6fdfb275f17c','billing',5,0.5,1,NULL,NULL,1.79822185633262729646e+09,1.79822185633262729646e+09,NULL,1.79822185633955335614e+09,0.0,NULL,3,0,1,1,'calls',1200000,0,2.7253627777099609375e-03,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(13,'research','user-0','','{"planner":"large","solver":"large"}','86dbcec517051c74eb3f7494','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,5,0.5,1,NULL,NULL,1.79822185634055233005e+09,1.79822185634055233005e+09,NULL,1.79822185634236407277e+09,0.0,1.7982218563546421528e+09,1,0,0,0,NULL,6000000,0,8.62598419189453125e-04,0.0,1.79822185634461808199e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(14,'research','user-1','','{"planner":"small","solver":"large"}','0941cf756e88efe7c8ff9c2e','explore',0,'{"planner":"small","solver":"large"}','explore','706a9d14b45a6fdfb275f17c',NULL,6,0.5,1,NULL,NULL,1.79822185646594929694e+09,1.79822185646594929694e+09,NULL,1.79822185646883273123e+09,0.0,1.79822185647462964063e+09,1,0,0,0,NULL,600000,0,1.4894008636474609375e-03,1.0,1.79822185647096610067e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(15,'research','user-2','','{"planner":"small","solver":"large"}','0941cf756e88efe7c8ff9c2e','explore',0,'{"planner":"small","solver":"large"}','explore','706a9d14b45a6fdfb275f17c',NULL,6,0.5,1,NULL,NULL,1.79822185658637070655e+09,1.79822185658637070655e+09,NULL,1.7982218565894060135e+09,0.0,1.79822185659675955766e+09,1,0,0,0,NULL,600000,0,1.713275909423828125e-03,1.0,1.79822185659227704998e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(16,'research','user-3','','{"planner":"small","solver":"large"}','0941cf756e88efe7c8ff9c2e','explore',0,'{"planner":"small","solver":"large"}','explore','706a9d14b45a6fdfb275f17c',NULL,7,0.5,1,NULL,NULL,1.79822185670953798297e+09,1.79822185670953798297e+09,NULL,1.79822185671271777152e+09,0.0,1.79822185671906852716e+09,1,0,0,0,NULL,600000,0,1.5957355499267578125e-03,1.0,1.79822185671529769903e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(17,'research','user-4','','{"planner":"small","solver":"large"}','0941cf756e88efe7c8ff9c2e','explore',0,'{"planner":"small","solver":"large"}','explore','706a9d14b45a6fdfb275f17c',NULL,8,0.5,1,NULL,NULL,1.79822185683346939082e+09,1.79822185683346939082e+09,NULL,1.79822185683601689339e+09,0.0,1.79822185684052968024e+09,1,0,0,0,NULL,600000,0,1.3248920440673828125e-03,1.0,1.79822185683784866328e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(18,'research','user-5','','{"planner":"small","solver":"large"}','0941cf756e88efe7c8ff9c2e','explore',0,'{"planner":"small","solver":"large"}','explore','706a9d14b45a6fdfb275f17c',NULL,8,0.5,1,NULL,NULL,1.79822185694966650004e+09,1.79822185694966650004e+09,NULL,1.79822185695202922824e+09,0.0,1.7982218569576368332e+09,1,0,0,0,NULL,600000,0,1.3554096221923828125e-03,1.0,1798221856.95444,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(19,'research','user-6','','{"planner":"small","solver":"large"}','0941cf756e88efe7c8ff9c2e','explore',0,'{"planner":"small","solver":"large"}','explore','706a9d14b45a6fdfb275f17c',NULL,9,0.5,1,NULL,NULL,1.79822185706727123255e+09,1.79822185706727123255e+09,NULL,1.79822185706960415837e+09,0.0,1.79822185707421565055e+09,1,0,0,0,NULL,600000,0,1.2347698211669921875e-03,1.0,1.7982218570713629723e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(20,'research','user-7','','{"planner":"large","solver":"large"}','86dbcec517051c74eb3f7494','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,9,0.5,1,NULL,NULL,1.79822185718285059924e+09,1.79822185718285059924e+09,NULL,1.79822185718509483338e+09,0.0,1.7982218571899416447e+09,1,0,0,0,NULL,6000000,0,1.0449886322021484375e-03,0.0,1.79822185718715024001e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(21,'research','user-8','','{"planner":"small","solver":"large"}','0941cf756e88efe7c8ff9c2e','canary',0,'{"planner":"small","solver":"large"}','canary','706a9d14b45a6fdfb275f17c',NULL,10,0.5,1,NULL,NULL,1.7982218572997152805e+09,1.7982218572997152805e+09,NULL,1.7982218573028514385e+09,0.0,1.79822185730966353422e+09,1,0,0,0,NULL,600000,0,1.6205310821533203125e-03,1.0,1798221857.30541,NULL,0,NULL,NULL,NULL,NULL);
CREATE TABLE sightings (
	agent VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	subject VARCHAR NOT NULL, 
	scope VARCHAR NOT NULL, 
	value VARCHAR NOT NULL, 
	first_at DOUBLE NOT NULL, 
	PRIMARY KEY (agent, kind, subject, scope, value)
);
INSERT INTO "sightings" VALUES('research','served_model','large','6d4428728e6dcdef7b974f34 stream','m',1.7982218562939374447e+09);
INSERT INTO "sightings" VALUES('research','served_model','large','6d4428728e6dcdef7b974f34 whole','large',1.79822185634150147432e+09);
INSERT INTO "sightings" VALUES('research','served_model','small','6e5205ae0e9bc866a97a54d0 whole','small',1.79822185633375334744e+09);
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
INSERT INTO "spend" VALUES('research',20812,'live','large',3,18000000,3000,0,0);
INSERT INTO "spend" VALUES('research',20812,'live','small',9,5400000,9000,0,0);
CREATE TABLE tagged_spend (
	agent VARCHAR NOT NULL, 
	day INTEGER NOT NULL, 
	tags VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	model VARCHAR NOT NULL, 
	cost_nano BIGINT NOT NULL, 
	PRIMARY KEY (agent, day, tags, kind, model)
);
INSERT INTO "tagged_spend" VALUES('research',20812,'team=search','live','small',1200000);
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
	breach VARCHAR, 
	budgets VARCHAR NOT NULL, 
	demand VARCHAR NOT NULL, 
	PRIMARY KEY (serial), 
	CONSTRAINT uq_trials_cell UNIQUE (agent, arm, item_hash, repeat)
);
INSERT INTO "trials" VALUES(1,'research','706a9d14b45a6fdfb275f17c','{"planner":"small","solver":"large"}','4','584a1a2a5a2a8a0f5a7f7a89',0,1,'eval-abb495416ae06ba3fd38ebf8','answered','"no idea"',0.0,NULL,'7043a665669c84b63b42fff7','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,2.6269435882568359375e-02,1.79822185554692745212e+09,NULL,'7fdbd18879caf3aa03d370d8','{"calls": 1, "output_tokens": 200, "cost_usd": 0.0006, "seconds": 0.021517276763916016}');
INSERT INTO "trials" VALUES(2,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','4','584a1a2a5a2a8a0f5a7f7a89',0,1,'eval-46a30f3f31fd92111d674535','answered','"answer 4"',1.0,NULL,'7043a665669c84b63b42fff7','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,3.11114788055419921875e-02,1.79822185567569065101e+09,NULL,'7fdbd18879caf3aa03d370d8','{"calls": 1, "output_tokens": 200, "cost_usd": 0.006, "seconds": 0.017742633819580078}');
INSERT INTO "trials" VALUES(3,'research','706a9d14b45a6fdfb275f17c','{"planner":"small","solver":"large"}','0','eec854f714c606728d8adc3f',0,1,'eval-4b63d52293b4f20da796f98e','answered','"no idea"',0.0,NULL,'bf710909a7a55204426c2f10','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,4.39431667327880859375e-02,1.79822185570328378677e+09,NULL,'7fdbd18879caf3aa03d370d8','{"calls": 1, "output_tokens": 200, "cost_usd": 0.0006, "seconds": 0.02587413787841797}');
INSERT INTO "trials" VALUES(4,'research','706a9d14b45a6fdfb275f17c','{"planner":"small","solver":"large"}','1','c8c6ac7dde31e6485c6808f1',0,1,'eval-939b4605168284694f4832f9','answered','"no idea"',0.0,NULL,'10a05eae026359d6321551a5','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,5.26230335235595703125e-02,1.79822185571622443194e+09,NULL,'7fdbd18879caf3aa03d370d8','{"calls": 1, "output_tokens": 200, "cost_usd": 0.0006, "seconds": 0.026286840438842773}');
INSERT INTO "trials" VALUES(5,'research','706a9d14b45a6fdfb275f17c','{"planner":"small","solver":"large"}','5','fec1fa122d37361441953071',0,1,'eval-3c90686107b0321234bab5bf','answered','"no idea"',0.0,NULL,'3dc3180a3a8952ba73214e03','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,6.33182525634765625e-02,1.79822185572349691395e+09,NULL,'7fdbd18879caf3aa03d370d8','{"calls": 1, "output_tokens": 200, "cost_usd": 0.0006, "seconds": 0.0354609489440918}');
INSERT INTO "trials" VALUES(6,'research','706a9d14b45a6fdfb275f17c','{"planner":"small","solver":"large"}','2','21a0af70f90e585a1688fc0d',0,1,'eval-0d1f6f8854eb1215453347aa','answered','"no idea"',0.0,NULL,'d05824f7ae94b3e6f92de061','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.55174732208251953125e-02,1.79822185578942775729e+09,NULL,'7fdbd18879caf3aa03d370d8','{"calls": 1, "output_tokens": 200, "cost_usd": 0.0006, "seconds": 0.0067310333251953125}');
INSERT INTO "trials" VALUES(7,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','0','eec854f714c606728d8adc3f',0,1,'eval-c2ee048958c4f33e11cf6e4e','answered','"answer 0"',1.0,NULL,'bf710909a7a55204426c2f10','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,2.87191867828369140625e-02,1.79822185586698794369e+09,NULL,'7fdbd18879caf3aa03d370d8','{"calls": 1, "output_tokens": 200, "cost_usd": 0.006, "seconds": 0.01308298110961914}');
INSERT INTO "trials" VALUES(8,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','1','c8c6ac7dde31e6485c6808f1',0,1,'eval-bdc171bd496a0b2504f55ee1','answered','"answer 1"',1.0,NULL,'10a05eae026359d6321551a5','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,3.95624637603759765625e-02,1.79822185589462184901e+09,NULL,'7fdbd18879caf3aa03d370d8','{"calls": 1, "output_tokens": 200, "cost_usd": 0.006, "seconds": 0.02247023582458496}');
INSERT INTO "trials" VALUES(9,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','2','21a0af70f90e585a1688fc0d',0,1,'eval-40063ebc8310e6f3e7351d95','answered','"answer 2"',1.0,NULL,'d05824f7ae94b3e6f92de061','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,4.0288448333740234375e-02,1.79822185589662909507e+09,NULL,'7fdbd18879caf3aa03d370d8','{"calls": 1, "output_tokens": 200, "cost_usd": 0.006, "seconds": 0.022914886474609375}');
INSERT INTO "trials" VALUES(10,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','5','fec1fa122d37361441953071',0,1,'eval-be8817e84b1bfc4407e955b9','answered','"answer 5"',1.0,NULL,'3dc3180a3a8952ba73214e03','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,0.0400388240814209,1.79822185589505982401e+09,NULL,'7fdbd18879caf3aa03d370d8','{"calls": 1, "output_tokens": 200, "cost_usd": 0.006, "seconds": 0.02276754379272461}');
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
