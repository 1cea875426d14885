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
INSERT INTO "calls" VALUES(1,'3f8ae8a27b42cde938f3ace0','research','eval-efa35eb8b93a6ec88aa35ecd','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822177792322134967e+09,1.50158405303955078125e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(2,'436c01b32b0a1605b0733774','research','eval-efa35eb8b93a6ec88aa35ecd','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177794365310665e+09,8.1288814544677734375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(3,'fd7d1750a594a941499dd3d3','research','eval-266ef810ef9c6699d596da69','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822177803445267677e+09,1.7138004302978515625e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(4,'8878aad9781b0ba375bf9b07','research','eval-3805f47ea4ca6de2f8cf202d','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1798221778.04358,1.16398334503173828125e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(5,'0e02bd6e0e978d6e9e486ae2','research','eval-58ee32b7743c033e579a614f','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822177803454208381e+09,2.64852046966552734375e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(6,'431aea1bd5eee5058d0b96c7','research','eval-8e444e0abc1a233af14fe046','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822177804374742503e+09,1.74944400787353515625e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(7,'e3e6a8e7836785445c820f67','research','eval-266ef810ef9c6699d596da69','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177806742644311e+09,9.8378658294677734375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(8,'e2f9288a3aa811804605f93c','research','eval-58ee32b7743c033e579a614f','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177806763172148e+09,9.9346637725830078125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(9,'62e263a7b83936b6f4af74b5','research','eval-8e444e0abc1a233af14fe046','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177806773805613e+09,9.975433349609375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(10,'cc9b7b59a863c2bdb39bd6ec','research','eval-3805f47ea4ca6de2f8cf202d','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177807092905047e+09,6.9558620452880859375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(11,'b83f247cc4fda9bee3b43974','research','eval-8e26bb73edf4e8a742cec130','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.7982217781406481266e+09,2.2068023681640625e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(12,'ea1edd4a790b2910fc30b8a1','research','eval-8e26bb73edf4e8a742cec130','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177814765667919e+09,1.71947479248046875e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(13,'f7a4cb8101153079de8b487b','research','eval-431ed43a0fee70d24533c339','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177818198776239e+09,3.6442279815673828125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(14,'b43d2c4da25f0244a3bb4f3d','research','eval-431ed43a0fee70d24533c339','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177818966937069e+09,2.4869441986083984375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(15,'08aa60fddb9910080c5a31dd','research','eval-0d242c0f14cb165964134d2d','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177820175576213e+09,2.1648406982421875e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(16,'cbe43282210d30ff6a46a8b6','research','eval-0d242c0f14cb165964134d2d','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177820613884925e+09,2.9971599578857421875e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(17,'c4cb89bd478454c25c2c1750','research','eval-708f13cb92b715848e79eba6','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177822199773785e+09,0.00905156135559082,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(18,'dc1dbf23b6400de7f948786b','research','eval-9e01ec67813223979dedca33','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.7982217782272539139e+09,3.99112701416015625e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(19,'70e24319d6d74df47271508e','research','eval-708f13cb92b715848e79eba6','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177823674225803e+09,1.7578601837158203125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(20,'c557be82adb6a4b3a754cd05','research','eval-9e01ec67813223979dedca33','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177823682379719e+09,3.7593841552734375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(21,'b7f44ece8a5d88dbd995fc07','research','open','','live',NULL,'solver','large','6d4428728e6dcdef7b974f34','large','m','chat',1,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177857156157492e+09,2.463817596435546875e-03,NULL,2.2847652435302734375e-03,NULL);
INSERT INTO "calls" VALUES(22,'2db84153404e8235753e8107','research','user-0','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177857738685607e+09,1.140594482421875e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(23,'e6ae544114381794d1addfba','research','user-1','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822177872374963755e+09,1.4712810516357421875e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(24,'8f0e2c6b7860076bc020bc9c','research','user-2','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177885468220716e+09,1.4235973358154296875e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(25,'1897f0fa9fe8f3a6101ce24c','research','user-3','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177898478031163e+09,1.3954639434814453125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(26,'8efdaa3bd4b5d19d2140f03e','research','user-4','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822177910643124587e+09,1.1842250823974609375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(27,'bf6340dcddcac8b639626320','research','user-5','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.798221779224067688e+09,3.3962726593017578125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(28,'99ec733e786237fc98878217','research','user-6','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177939687466623e+09,1.020526885986328125e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(29,'5bfd9bc49560347dac63cc72','research','user-7','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822177953864502904e+09,1.4400482177734375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(30,'ddad61cf6cadcb3f9211a0f4','research','user-8','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1798221779.67831,1.5666484832763671875e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(31,'2d81d3c27dfbbcf77117d19a','research','user-9','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822177979876685147e+09,1.5680789947509765625e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(32,'ad412057999441527ad7cf57','research','user-10','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822177991970443729e+09,1.389980316162109375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(33,'1dca48682accf05c68f4ebe9','research','user-11','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.7982217800479137898e+09,1.581668853759765625e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(34,'b13c43452476b2f13fd30341','research','user-12','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822178016983032222e+09,1.676082611083984375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(35,'b960aecaeedc9976fb5a34c9','research','user-13','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822178028964424134e+09,1.11865997314453125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(36,'aff3b429cabc26a90883343d','research','user-14','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822178040526556969e+09,1.2490749359130859375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(37,'9861d3b1782391446dcd4c99','research','user-15','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822178052536559107e+09,1.0159015655517578125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(38,'4e7588b3d04f02d65d6a12df','research','user-16','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822178064082050319e+09,1.05953216552734375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(39,'87e13a816be2ba58bdc4d54b','research','user-17','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822178076330971719e+09,9.920597076416015625e-04,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(40,'5ca4dacf3304951c293650fa','research','user-18','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822178088592100138e+09,1.0783672332763671875e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(41,'6422b4621c3944e18332c22e','research','user-19','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822178100679159161e+09,0.0011749267578125,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(42,'ec0097f79fbcb0a375c34897','research','user-20','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822178112897038465e+09,1.1842250823974609375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(43,'e7b920a62f9e9c6c96390b36','research','user-21','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822178125247573859e+09,1.245021820068359375e-03,NULL,NULL,NULL);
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
INSERT INTO "events" VALUES(1,'research',1.79822177515889620787e+09,'search_started','{"message": "Search 1 started (first start), with up to $5.", "search": 1, "reasons": ["first_start"], "budget_usd": 5.0}');
INSERT INTO "events" VALUES(2,'research',1.79822177836053323746e+09,'search_finished','{"message": "Search 1 finished. The champion is still the best: planner=large, solver=large, scoring 99.0% at $0.012 a session. It ran 10 trials for $0.093 and reused 0.", "search": 1, "best": {"planner": "large", "solver": "large"}, "estimate": {"score": 0.9899209916798072, "cost_usd": 0.012, "latency_s": 0.009689760208129882}, "comparison": null, "stop_reason": "settled", "trials": 10, "reused": 0, "failed": 0, "unmeasured": 0, "spent_usd": 0.093, "problem": null, "contenders": [], "shifts": [], "segments": {}}');
INSERT INTO "events" VALUES(3,'research',1.79822178035791254042e+09,'canary_started','{"message": "planner=small, solver=large is tested against the champion in live traffic. Exploration puts it at 93.6%, and its gain at +88.7 points.", "combo": {"planner": "small", "solver": "large"}, "comparison": null, "purpose": "live", "alpha": 0.025}');
CREATE TABLE lineups (
	id VARCHAR NOT NULL, 
	candidates VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "lineups" VALUES('a5b97d32482f41755e04e549','{"planner": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "small", "name": "small", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "0.3", "cache_write_12h": "0.3", "cache_write_1h": "0.3", "input": "0.3", "output": "1.5"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "solver": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}}');
INSERT INTO "lineups" VALUES('52abf43a5f6516578fc1883b','{"planner": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "solver": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}}');
CREATE TABLE notes (
	name VARCHAR NOT NULL, 
	at DOUBLE NOT NULL, 
	value VARCHAR NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "notes" VALUES('config',1.79822177842266392707e+09,'{"configs":["c684e8dbf250478b52f7e1c3","12b2b123d5efbdb52f3e364f"],"questions":0,"is_answered":true}');
CREATE TABLE plans (
	agent VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	"plan" VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	PRIMARY KEY (agent)
);
INSERT INTO "plans" VALUES('research',17,'{"champion":{"planner":"large","solver":"large"},"shares":[{"combo":{"planner":"small","solver":"large"},"share":0.5,"reason":"canary"}],"evicted":{},"version":17,"segments":{}}','{"champion":{"planner":"large","solver":"large"},"former":[],"first_champion":{"planner":"large","solver":"large"},"challenge":{"combo":{"planner":"small","solver":"large"},"arm":"cfe4c5959f086d0cf92ece55","stage":"canary","since":1798221780.3579125,"comparison":null,"purpose":"live","duel":{"alpha":0.025,"cursor":[1798221781.2511609,33],"challenger":{"sessions":1,"score":{"count":1.0,"total":1.0,"squares":1.0},"cost_usd":{"count":1.0,"total":0.0006,"squares":3.5999999999999994e-7},"latency_s":{"count":1.0,"total":0.0012450218200683594,"squares":1.5500793324463302e-6},"penalty":{"count":1.0,"total":0.0,"squares":0.0},"errors":{"count":1.0,"total":0.0,"squares":0.0},"unpaired":{"count":0.0,"total":0.0,"squares":0.0},"zeros_owed":0.0},"champion":{"sessions":7,"score":{"count":7.0,"total":0.0,"squares":0.0},"cost_usd":{"count":0.0,"total":0.0,"squares":0.0},"latency_s":{"count":0.0,"total":0.0,"squares":0.0},"penalty":{"count":0.0,"total":0.0,"squares":0.0},"errors":{"count":0.0,"total":0.0,"squares":0.0},"unpaired":{"count":0.0,"total":0.0,"squares":0.0},"zeros_owed":0.0},"gains":{"moments":{"count":1.0,"total":1.0,"squares":1.0},"weights":{"40":1.0}},"scored":{"count":8.0,"total":8.0,"squares":8.0},"unmatched":1,"looks_back":false,"waiting":[]}},"frozen":false,"seen":{"roles":{"planner":["large","small"],"solver":["large"]},"identities":{"large":"6d4428728e6dcdef7b974f34","small":"d81d186f7f83a4ee39595d29"},"prices":{"large":{"input":3.0,"output":15.0,"cache_read":0.3,"cache_write":3.75,"cache_write_1h":3.75,"cache_write_12h":3.75},"small":{"input":0.3,"output":1.5,"cache_read":0.3,"cache_write":0.3,"cache_write_1h":0.3,"cache_write_12h":0.3},"all models":{"digest":"fc264705aefef76e2cd20162"}},"version":"","objective":{"tolerance":0.01},"eval_set":null,"harness":"e5d3f519d3b877eda0fbffb0","rubric":"","rules":[]},"due":[],"search":null,"searches":1,"retry":null,"problem":null,"barred":[],"evicted":{},"sighted":{},"recheck_due":false,"searched_at":1798221778.3605332,"rechecked_at":1798221778.3605332,"capped_until":0.0,"contenders":[],"stale":{},"regressions":{},"live":{"pace":{"source":"feedback","has_scores":true,"wait_s":0,"longest_s":3600,"takes_s":0.021062612533569336},"scored_share":1.0,"starved":false,"over_budget":false,"since":0.0,"survey":{"evidence":28,"weights":[[{"planner":"small","solver":"large"},1.0]],"leader":{"combo":{"planner":"small","solver":"large"},"score":0.960327067421457,"cost_usd":0.0006124230209424282,"latency_s":0.0013927856810445206,"gain":0.9415873974820641,"bar":-0.1,"chance":1.0},"challenger":{"combo":{"planner":"small","solver":"large"},"score":0.960327067421457,"cost_usd":0.0006124230209424282,"latency_s":0.0013927856810445206,"gain":0.9415873974820641,"bar":-0.1,"chance":1.0},"prospect":{"combo":{"planner":"small","solver":"large"},"score":0.960327067421457,"cost_usd":0.0006124230209424282,"latency_s":0.0013927856810445206,"gain":0.9415873974820641,"bar":-0.1,"chance":1.0},"score_variance":0.04,"out_of_reach":false},"next_survey_at":1798221781.359592,"watch":{"arm":"98f16a11f9bbbe8b53421c3c","usage_cursor":[1798221781.1278706,32],"score_cursor":[1798221781.1278706,32],"series":{"errors":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798221778.5761006,"values":{"count":10.0,"total":0.0,"squares":0.0}},{"since":1798221780.6398249,"values":{"count":5.0,"total":0.0,"squares":0.0}}]},"cost":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798221778.5761006,"values":{"count":10.0,"total":0.05999999999999999,"squares":0.00036}},{"since":1798221780.6398249,"values":{"count":5.0,"total":0.03,"squares":0.00018}}]},"log cost":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798221778.5761006,"values":{"count":10.0,"total":-51.15829156974761,"squares":261.71707963353094}},{"since":1798221780.6398249,"values":{"count":5.0,"total":-25.579145784873806,"squares":130.85853981676547}}]},"latency":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798221778.5761006,"values":{"count":10.0,"total":0.024364471435546875,"squares":0.0001304374385426854}},{"since":1798221780.6398249,"values":{"count":5.0,"total":0.0054891109466552734,"squares":6.052508695120196e-6}}]},"log latency":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798221778.5761006,"values":{"count":10.0,"total":-13.766505958720462,"squares":18.952756253655544}},{"since":1798221780.6398249,"values":{"count":5.0,"total":-6.909563639371264,"squares":9.548414356676568}}]},"quality":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798221778.5761006,"values":{"count":10.0,"total":0.0,"squares":0.0}},{"since":1798221780.6398249,"values":{"count":5.0,"total":0.0,"squares":0.0}}]}},"repriced_at":0.0},"serves_since":1798221775.1588962,"tests":1,"given_up":0.0,"resting":{},"outvoted":[],"repricing":[],"unfit":[],"forgiven_at":0.0},"segments":{},"segment_search":null}');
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
INSERT INTO "searches" VALUES(1,'research',1,5000000000,93000000,1.79822177520008730884e+09,1.79822177833174276354e+09,'{"terms":"e4d1d89496f670842be217b1","findings":{"best":{"planner":"large","solver":"large"},"estimate":{"score":0.9899209916798072,"cost_usd":0.012,"latency_s":0.009689760208129882},"comparison":null,"stop_reason":"settled","trials":10,"reused":0,"failed":0,"unmeasured":0,"spent_usd":0.093,"problem":null,"contenders":[],"shifts":[],"segments":{}}}');
CREATE TABLE served (
	agent VARCHAR NOT NULL, 
	combo VARCHAR NOT NULL, 
	segment VARCHAR NOT NULL, 
	sessions BIGINT NOT NULL, 
	cost_nano BIGINT NOT NULL, 
	PRIMARY KEY (agent, combo, segment)
);
INSERT INTO "served" VALUES('research','{"planner":"large","solver":"large"}','',15,90000000);
INSERT INTO "served" VALUES('research','{"planner":"small","solver":"large"}','',8,10200000);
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
INSERT INTO "sessions" VALUES(1,'research','eval-efa35eb8b93a6ec88aa35ecd','','{"planner":"small","solver":"large"}','a5b97d32482f41755e04e549','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'e850d03fb73dc8de58030e4d8af7f8cf7de8773f12d5bc47822fd0f9169fa546',1.79822177785515093808e+09,1.79822177785515093808e+09,NULL,1.79822177795178198816e+09,0.0,1.79822177796040773385e+09,2,2,0,0,NULL,6600000,0,2.314472198486328125e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(2,'research','eval-3805f47ea4ca6de2f8cf202d','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'e5249646866af743b1af98533f465918071bba8bbb6622dde66a973c4a6af21a',1.79822177799882364276e+09,1.79822177799882364276e+09,NULL,1.79822177807788491244e+09,0.0,1.79822177809242343899e+09,2,2,0,0,NULL,12000000,0,1.859569549560546875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(3,'research','eval-266ef810ef9c6699d596da69','','{"planner":"small","solver":"large"}','a5b97d32482f41755e04e549','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'c955fff20eed6a200e029ecc4a02d4d4c3e1cd95c1e0b90305315eefde81798b',1.79822177799905800815e+09,1.79822177799905800815e+09,NULL,1.79822177807726430896e+09,0.0,1.79822177808736634254e+09,2,2,0,0,NULL,6600000,0,2.69758701324462890625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(4,'research','eval-58ee32b7743c033e579a614f','','{"planner":"small","solver":"large"}','a5b97d32482f41755e04e549','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'9b12a9a8d226fae0514de39a6f825665f73a048674d60d8365e9ecb3ff0d6812',1.79822177800066304205e+09,1.79822177800066304205e+09,NULL,1.79822177807756638525e+09,0.0,1.79822177808767604823e+09,2,2,0,0,NULL,6600000,0,3.641986846923828125e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(5,'research','eval-8e444e0abc1a233af14fe046','','{"planner":"small","solver":"large"}','a5b97d32482f41755e04e549','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'f6bbfad7880b206c8a866f1fdadf19a90cf0f1371bea8b42c411f93d8bcb6994',1.79822177800299692158e+09,1.79822177800299692158e+09,NULL,1.7982217780777134895e+09,0.0,1.79822177809076833724e+09,2,2,0,0,NULL,6600000,0,2.74698734283447265625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(6,'research','eval-8e26bb73edf4e8a742cec130','','{"planner":"small","solver":"large"}','a5b97d32482f41755e04e549','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'b8e5b71f2370a2b90acb108469ac64342aaf65a789ed8554dc169fb1efbd3477',1.79822177812734127042e+09,1.79822177812734127042e+09,NULL,1.79822177814937615401e+09,0.0,1.79822177815594863893e+09,2,2,0,0,NULL,6600000,0,3.92627716064453125e-03,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(7,'research','eval-431ed43a0fee70d24533c339','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'3bacdd5d5408a1f0b41b03e8b9889bf081d936007ecfb0d46dd29e42161c1e50',1.79822177816893076897e+09,1.79822177816893076897e+09,NULL,1.79822177819215631481e+09,0.0,1.79822177820688414574e+09,2,2,0,0,NULL,12000000,0,6.13117218017578125e-03,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(8,'research','eval-0d242c0f14cb165964134d2d','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'2220a335edad58f20dd57311b38caf5c1dc352d39a5cbcb9bfa1f60eaf9b5ec5',1.79822177816905426979e+09,1.79822177816905426979e+09,NULL,1.79822177820913600924e+09,0.0,1.79822177822365641595e+09,2,2,0,0,NULL,12000000,0,0.00516200065612793,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(9,'research','eval-708f13cb92b715848e79eba6','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'bd51196ec32f082e731b926ae80d25e11398d741554a4f542245fa5a9aecf0ce',1.79822177816910481456e+09,1.79822177816910481456e+09,NULL,1798221778.2385,0.0,1.79822177824303507803e+09,2,2,0,0,NULL,12000000,0,1.0809421539306640625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(10,'research','eval-9e01ec67813223979dedca33','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'ce6c9cc70fb4a47b58829607d3acdfc3dc1569558ba4d9f9b184fce50336893d',1.79822177821640682223e+09,1.79822177821640682223e+09,NULL,1.79822177824058318136e+09,0.0,1.79822177824835658073e+09,2,2,0,0,NULL,12000000,0,7.75051116943359375e-03,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(11,'research','open','','{"planner":"small","solver":"large"}','a5b97d32482f41755e04e549','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,3,0.5,1,NULL,NULL,1.79822177856951165202e+09,1.79822177856951165202e+09,NULL,1.79822177857402539253e+09,0.0,NULL,1,0,0,0,NULL,6000000,0,2.463817596435546875e-03,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(12,'research','user-0','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,3,0.5,1,NULL,NULL,1.79822177857610058788e+09,1.79822177857610058788e+09,NULL,1.79822177857852745054e+09,0.0,1.79822177859645724292e+09,1,0,0,0,NULL,6000000,0,1.140594482421875e-03,0.0,1.79822177859171509744e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(13,'research','user-1','','{"planner":"small","solver":"large"}','a5b97d32482f41755e04e549','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,3,0.5,1,NULL,NULL,1.79822177871740293501e+09,1.79822177871740293501e+09,NULL,1.79822177872522091868e+09,0.0,1.7982217787384655476e+09,1,0,0,0,NULL,600000,0,1.4712810516357421875e-03,1.0,1.79822177873267602917e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(14,'research','user-2','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,4,0.5,1,NULL,NULL,1.79822177885311412816e+09,1.79822177885311412816e+09,NULL,1.79822177885610580451e+09,0.0,1.79822177886482334136e+09,1,0,0,0,NULL,6000000,0,1.4235973358154296875e-03,0.0,1.79822177885872626305e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(15,'research','user-3','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,5,0.5,1,NULL,NULL,1.7982217789833025932e+09,1.7982217789833025932e+09,NULL,1.79822177898617577554e+09,0.0,1.79822177899235796931e+09,1,0,0,0,NULL,6000000,0,1.3954639434814453125e-03,0.0,1.79822177898877429962e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(16,'research','user-4','','{"planner":"small","solver":"large"}','a5b97d32482f41755e04e549','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,5,0.5,1,NULL,NULL,1.79822177910529088971e+09,1.79822177910529088971e+09,NULL,1.7982217791076154709e+09,0.0,1.79822177911279869081e+09,1,0,0,0,NULL,600000,0,1.1842250823974609375e-03,1.0,1.79822177910967874524e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(17,'research','user-5','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,6,0.5,1,NULL,NULL,1.79822177922273182875e+09,1.79822177922273182875e+09,NULL,1.79822177922746396063e+09,0.0,1.79822177924382877343e+09,1,0,0,0,NULL,6000000,0,3.3962726593017578125e-03,0.0,1.79822177923201179505e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(18,'research','user-6','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,7,0.5,1,NULL,NULL,1.79822177939105796811e+09,1.79822177939105796811e+09,NULL,1798221779.40708,0.0,1.79822177941531467434e+09,1,0,0,0,NULL,6000000,0,1.020526885986328125e-02,0.0,1.79822177941017317774e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(19,'research','user-7','','{"planner":"small","solver":"large"}','a5b97d32482f41755e04e549','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,7,0.5,1,NULL,NULL,1.7982217795369615555e+09,1.7982217795369615555e+09,NULL,1.79822177954008507721e+09,0.0,1.79822177954726886749e+09,1,0,0,0,NULL,600000,0,1.4400482177734375e-03,1.0,1.79822177954310584067e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(20,'research','user-8','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,8,0.5,1,NULL,NULL,1.79822177967704653744e+09,1.79822177967704653744e+09,NULL,1.79822177967987656592e+09,0.0,1.79822177968610811236e+09,1,0,0,0,NULL,6000000,0,1.5666484832763671875e-03,0.0,1.79822177968192124363e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(21,'research','user-9','','{"planner":"small","solver":"large"}','a5b97d32482f41755e04e549','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,9,0.5,1,NULL,NULL,1.79822177979752421375e+09,1.79822177979752421375e+09,NULL,1.79822177980033493039e+09,0.0,1.79822177980666613578e+09,1,0,0,0,NULL,600000,0,1.5680789947509765625e-03,1.0,1.79822177980265092847e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(22,'research','user-10','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,9,0.5,1,NULL,NULL,1.79822177991835260389e+09,1.79822177991835260389e+09,NULL,1.79822177992109441752e+09,0.0,1.79822177993466567991e+09,1,0,0,0,NULL,6000000,0,1.389980316162109375e-03,0.0,1.79822177992307949065e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(23,'research','user-11','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,10,0.5,1,NULL,NULL,1.79822178004645967484e+09,1.79822178004645967484e+09,NULL,1.79822178004949545862e+09,0.0,1.79822178005627918238e+09,1,0,0,0,NULL,6000000,0,1.581668853759765625e-03,0.0,1.79822178005193853379e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(24,'research','user-12','','{"planner":"small","solver":"large"}','a5b97d32482f41755e04e549','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,11,0.5,1,NULL,NULL,1.7982217801691637039e+09,1.7982217801691637039e+09,NULL,1.79822178017150640489e+09,0.0,1.7982217801799397468e+09,1,0,0,0,NULL,600000,0,1.676082611083984375e-03,1.0,1.79822178017308759688e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(25,'research','user-13','','{"planner":"small","solver":"large"}','a5b97d32482f41755e04e549','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,11,0.5,1,NULL,NULL,1798221780.28865,1798221780.28865,NULL,1.79822178029076290128e+09,0.0,1.79822178029557466511e+09,1,0,0,0,NULL,600000,0,1.11865997314453125e-03,1.0,1.79822178029237794878e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(26,'research','user-14','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,12,0.5,1,NULL,NULL,1.79822178040389323233e+09,1.79822178040389323233e+09,NULL,1.79822178040651464462e+09,0.0,1.79822178041570639606e+09,1,0,0,0,NULL,6000000,0,1.2490749359130859375e-03,0.0,1.79822178040870857239e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(27,'research','user-15','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,12,0.5,1,NULL,NULL,1.79822178052443289761e+09,1.79822178052443289761e+09,NULL,1.79822178052638149267e+09,0.0,1.79822178053155064584e+09,1,0,0,0,NULL,6000000,0,1.0159015655517578125e-03,0.0,1.79822178052805495265e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(28,'research','user-16','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,13,0.5,1,NULL,NULL,1.79822178063982486724e+09,1.79822178063982486724e+09,NULL,1798221780.64188,0.0,1.79822178064816617969e+09,1,0,0,0,NULL,6000000,0,1.05953216552734375e-03,0.0,1.79822178064366769789e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(29,'research','user-17','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,13,0.5,1,NULL,NULL,1.79822178075675106045e+09,1.79822178075675106045e+09,NULL,1.79822178076430177692e+09,0.0,1.79822178077627611164e+09,1,0,0,0,NULL,6000000,0,9.920597076416015625e-04,0.0,1.79822178077124214179e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(30,'research','user-18','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,14,0.5,1,NULL,NULL,1.79822178088477468496e+09,1.79822178088477468496e+09,NULL,1.79822178088699936868e+09,0.0,1.79822178089626598363e+09,1,0,0,0,NULL,6000000,0,1.0783672332763671875e-03,0.0,1.79822178088921451571e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(31,'research','user-19','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,15,0.5,1,NULL,NULL,1.79822178100549936292e+09,1.79822178100549936292e+09,NULL,1.79822178100796651843e+09,0.0,1.79822178101344323157e+09,1,0,0,0,NULL,6000000,0,0.0011749267578125,0.0,1.79822178100991463662e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(32,'research','user-20','','{"planner":"large","solver":"large"}','52abf43a5f6516578fc1883b','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,15,0.5,1,NULL,NULL,1.79822178112787055964e+09,1.79822178112787055964e+09,NULL,1.79822178113015460967e+09,0.0,1798221781.13994,1,0,0,0,NULL,6000000,0,1.1842250823974609375e-03,0.0,1.79822178113220477102e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(33,'research','user-21','','{"planner":"small","solver":"large"}','a5b97d32482f41755e04e549','canary',0,'{"planner":"small","solver":"large"}','canary','cfe4c5959f086d0cf92ece55',NULL,16,0.5,1,NULL,NULL,1.79822178125116086001e+09,1.79822178125116086001e+09,NULL,1.79822178125372076035e+09,0.0,1.79822178125982236858e+09,1,0,0,0,NULL,600000,0,1.245021820068359375e-03,1.0,1.79822178125590896599e+09,NULL,0,NULL,NULL,NULL,NULL);
CREATE TABLE sightings (
	agent VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	subject VARCHAR NOT NULL, 
	scope VARCHAR NOT NULL, 
	value VARCHAR NOT NULL, 
	first_at DOUBLE NOT NULL, 
	PRIMARY KEY (agent, kind, subject, scope, value)
);
INSERT INTO "sightings" VALUES('research','served_model','large','6d4428728e6dcdef7b974f34 stream','m',1.79822177857156157492e+09);
INSERT INTO "sightings" VALUES('research','served_model','large','6d4428728e6dcdef7b974f34 whole','large',1.79822177857738685607e+09);
INSERT INTO "sightings" VALUES('research','served_model','small','d81d186f7f83a4ee39595d29 whole','small',1.79822177872374963755e+09);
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
INSERT INTO "spend" VALUES('research',20812,'live','large',16,96000000,16000,0,0);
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
	breach VARCHAR, 
	budgets VARCHAR NOT NULL, 
	demand VARCHAR NOT NULL, 
	PRIMARY KEY (serial), 
	CONSTRAINT uq_trials_cell UNIQUE (agent, arm, item_hash, repeat)
);
INSERT INTO "trials" VALUES(1,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','4','584a1a2a5a2a8a0f5a7f7a89',0,1,'eval-efa35eb8b93a6ec88aa35ecd','answered','"no idea"',0.0,NULL,'7043a665669c84b63b42fff7','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,2.314472198486328125e-02,1.79822177797263979917e+09,NULL,'','{"calls": 1, "output_tokens": 200, "cost_usd": 0.0006, "seconds": 0.015015840530395508}');
INSERT INTO "trials" VALUES(2,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','4','584a1a2a5a2a8a0f5a7f7a89',0,1,'eval-3805f47ea4ca6de2f8cf202d','answered','"answer 4"',1.0,NULL,'7043a665669c84b63b42fff7','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.859569549560546875e-02,1.79822177810283756254e+09,NULL,'','{"calls": 1, "output_tokens": 200, "cost_usd": 0.006, "seconds": 0.011639833450317383}');
INSERT INTO "trials" VALUES(3,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','5','fec1fa122d37361441953071',0,1,'eval-8e444e0abc1a233af14fe046','answered','"no idea"',0.0,NULL,'3dc3180a3a8952ba73214e03','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,2.74698734283447265625e-02,1.79822177811104893683e+09,NULL,'','{"calls": 1, "output_tokens": 200, "cost_usd": 0.0006, "seconds": 0.01749444007873535}');
INSERT INTO "trials" VALUES(4,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','1','c8c6ac7dde31e6485c6808f1',0,1,'eval-58ee32b7743c033e579a614f','answered','"no idea"',0.0,NULL,'10a05eae026359d6321551a5','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,3.641986846923828125e-02,1.79822177811123251915e+09,NULL,'','{"calls": 1, "output_tokens": 200, "cost_usd": 0.0006, "seconds": 0.026485204696655273}');
INSERT INTO "trials" VALUES(5,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','0','eec854f714c606728d8adc3f',0,1,'eval-266ef810ef9c6699d596da69','answered','"no idea"',0.0,NULL,'bf710909a7a55204426c2f10','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,2.69758701324462890625e-02,1.79822177812501955034e+09,NULL,'','{"calls": 1, "output_tokens": 200, "cost_usd": 0.0006, "seconds": 0.017138004302978516}');
INSERT INTO "trials" VALUES(6,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','2','21a0af70f90e585a1688fc0d',0,1,'eval-8e26bb73edf4e8a742cec130','answered','"no idea"',0.0,NULL,'d05824f7ae94b3e6f92de061','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,3.92627716064453125e-03,1.79822177818765091897e+09,NULL,'','{"calls": 1, "output_tokens": 200, "cost_usd": 0.0006, "seconds": 0.0022068023681640625}');
INSERT INTO "trials" VALUES(7,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','0','eec854f714c606728d8adc3f',0,1,'eval-431ed43a0fee70d24533c339','answered','"answer 0"',1.0,NULL,'bf710909a7a55204426c2f10','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,6.13117218017578125e-03,1.79822177821901917462e+09,NULL,'','{"calls": 1, "output_tokens": 200, "cost_usd": 0.006, "seconds": 0.003644227981567383}');
INSERT INTO "trials" VALUES(8,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','1','c8c6ac7dde31e6485c6808f1',0,1,'eval-0d242c0f14cb165964134d2d','answered','"answer 1"',1.0,NULL,'10a05eae026359d6321551a5','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,0.00516200065612793,1.79822177824727845191e+09,NULL,'','{"calls": 1, "output_tokens": 200, "cost_usd": 0.006, "seconds": 0.0021648406982421875}');
INSERT INTO "trials" VALUES(9,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','5','fec1fa122d37361441953071',0,1,'eval-708f13cb92b715848e79eba6','answered','"answer 5"',1.0,NULL,'3dc3180a3a8952ba73214e03','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.0809421539306640625e-02,1.79822177825669384e+09,NULL,'','{"calls": 1, "output_tokens": 200, "cost_usd": 0.006, "seconds": 0.00905156135559082}');
INSERT INTO "trials" VALUES(10,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','2','21a0af70f90e585a1688fc0d',0,1,'eval-9e01ec67813223979dedca33','answered','"answer 2"',1.0,NULL,'d05824f7ae94b3e6f92de061','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,7.75051116943359375e-03,1798221778.2653,NULL,'','{"calls": 1, "output_tokens": 200, "cost_usd": 0.006, "seconds": 0.003991127014160156}');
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
