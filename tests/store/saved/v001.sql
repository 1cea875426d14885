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
INSERT INTO "calls" VALUES(1,'d8926ada6401ee6f439d78f6','research','eval-118c12d363e50a804da045e1','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.7982203381905412674e+09,1.4626026153564453125e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(2,'bd123e7fbc3fdb1d9cf589a3','research','eval-118c12d363e50a804da045e1','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033821549987788e+09,2.417087554931640625e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(3,'b7ce80a3fd254c8f79040e47','research','eval-cb8415b756252e05a941e232','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822033830485534665e+09,1.8411159515380859375e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(4,'9dafa94387e96591abb7f9c9','research','eval-468a4d21668c7d2dd1b91bc4','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822033830465507512e+09,2.098369598388671875e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(5,'4c68a4843f2bcef865d59d56','research','eval-4afff055833e7cbf6262db89','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033832386398311e+09,8.850574493408203125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(6,'ab4cea961e893d2690f7a32f','research','eval-ac63524e8d71d9cd8bfb421c','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822033832277488707e+09,1.621341705322265625e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(7,'dfb17c8defbbd05c1bb42b7e','research','eval-cb8415b756252e05a941e232','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033834005832672e+09,1.4024257659912109375e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(8,'15c7e6ad93e40a69c7a821c7','research','eval-ac63524e8d71d9cd8bfb421c','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033834789037705e+09,1.168060302734375e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(9,'4868160ba001350f84efc0bc','research','eval-4afff055833e7cbf6262db89','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033835442352291e+09,7.8485012054443359375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(10,'2cfb13ed830809c50f407d4d','research','eval-468a4d21668c7d2dd1b91bc4','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033835453295707e+09,1.6355991363525390625e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(11,'0fb57263f151c4f7ef7f2418','research','eval-e773dea9a76cf76c44bf2516','','eval',1,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822033842401719089e+09,2.260684967041015625e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(12,'016005dc2df90d067a65ef94','research','eval-e773dea9a76cf76c44bf2516','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033843888044353e+09,1.18277072906494140625e-02,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(13,'c8b99256d0c5d29aed27ed35','research','eval-bb940f5db5aae6846593e552','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.7982203384513568878e+09,6.41345977783203125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(14,'04bf93e75f9ef80bbc15568b','research','eval-a60cb65927e782d48a500aa2','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033845155453677e+09,6.3693523406982421875e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(15,'ff46a7dd8802b0515231be75','research','eval-b185c1cbc1f1b614b1a17642','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033845150136945e+09,6.4907073974609375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(16,'1e930d21ee3f7fca7de97251','research','eval-a60cb65927e782d48a500aa2','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033846415233609e+09,6.88648223876953125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(17,'6ec8177dbb8adf64633f812d','research','eval-bb940f5db5aae6846593e552','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033846595644946e+09,9.5231533050537109375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(18,'0b482e8f68b9a2906f166b2c','research','eval-b185c1cbc1f1b614b1a17642','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033847132587433e+09,9.23061370849609375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(19,'e1364d3ddb4b2b5dd89c7249','research','eval-ae9e6044ec333ff34a087cd0','','eval',1,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033848232293133e+09,5.2211284637451171875e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(20,'6587b5c0ec6ed64bf11fc7d6','research','eval-ae9e6044ec333ff34a087cd0','','eval',1,'solver','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033849013113975e+09,1.492977142333984375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(21,'f96c44ebb2f1917a4d1ef83c','research','open','','live',NULL,'solver','large','6d4428728e6dcdef7b974f34','large','m','chat',1,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1798220338.94457,0.00691533088684082,NULL,0.00678706169128418,NULL);
INSERT INTO "calls" VALUES(22,'449c57718e0ac77afc7e3106','research','user-0','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822033895406889914e+09,5.368709564208984375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(23,'02368bb9cbb6846a11ea8b2d','research','user-1','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033911346125601e+09,1.2457370758056640625e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(24,'d3c41912fce89de6e905657f','research','user-2','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822033924769377703e+09,1.17015838623046875e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(25,'83c9da29326393eb86d06005','research','user-3','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822033937775611878e+09,1.1408329010009765625e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(26,'08b7d5b0648b20ee44d68a09','research','user-4','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033950996494297e+09,1.0406970977783203125e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(27,'4d7eb3ec94cf1d78ee9ee22c','research','user-5','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.7982203396436605453e+09,1.0869503021240234375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(28,'8328c34dccf2e4fd22b4159f','research','user-6','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822033976943421369e+09,1.168727874755859375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(29,'f91bc4d2e3d07e5928f26b44','research','user-7','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822033990259671208e+09,1.2187957763671875e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(30,'8911e92230d8d7888325bc53','research','user-8','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.7982203400253140926e+09,0.00106048583984375,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(31,'2974056afb302433418305dd','research','user-9','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822034015054464336e+09,4.33444976806640625e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(32,'0a90ee7486ee9b4eb00a75ff','research','user-10','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822034027652740478e+09,1.059055328369140625e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(33,'8ddbda2caea4452fe7f26f89','research','user-11','','live',NULL,'planner','large','6d4428728e6dcdef7b974f34','large','large','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,6000000,0,0,1.79822034042400932308e+09,1.0106563568115234375e-03,NULL,NULL,NULL);
INSERT INTO "calls" VALUES(34,'71224f833ca2c5d1958f846a','research','user-12','','live',NULL,'planner','small','d81d186f7f83a4ee39595d29','small','small','chat',0,200,'ok',1000,200,0,0,0,0,0,NULL,600000,0,0,1.79822034054461050035e+09,1.374721527099609375e-03,NULL,NULL,NULL);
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
INSERT INTO "events" VALUES(1,'research',1.79822033668841552728e+09,'search_started','{"message": "Search 1 started (first start), with up to $5.", "search": 1, "reasons": ["first_start"], "budget_usd": 5.0}');
INSERT INTO "events" VALUES(2,'research',1.79822033868570923804e+09,'search_finished','{"message": "Search 1 finished. The champion is still the best: planner=large, solver=large, scoring 99.0% at $0.012 a session. It ran 10 trials for $0.093 and reused 0.", "search": 1, "best": {"planner": "large", "solver": "large"}, "estimate": {"score": 0.9899209916798072, "cost_usd": 0.012, "latency_s": 0.013665390014648438}, "comparison": null, "stop_reason": "settled", "trials": 10, "reused": 0, "failed": 0, "unmeasured": 0, "spent_usd": 0.093, "problem": null, "contenders": [], "shifts": [], "segments": {}}');
INSERT INTO "events" VALUES(3,'research',1.79822034028470945357e+09,'canary_started','{"message": "planner=small, solver=large is tested against the champion in live traffic. Exploration puts it at 92.6%, and its gain at +83.7 points.", "combo": {"planner": "small", "solver": "large"}, "comparison": null, "purpose": "live", "alpha": 0.025}');
CREATE TABLE lineups (
	id VARCHAR NOT NULL, 
	candidates VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "lineups" VALUES('915f0bf608c67362fde3a76a','{"planner": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "small", "name": "small", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "0.3", "cache_write_12h": "0.3", "cache_write_1h": "0.3", "input": "0.3", "output": "1.5"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "solver": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}}');
INSERT INTO "lineups" VALUES('b58e5bc3377b9aefc7fb666f','{"planner": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}, "solver": {"advisor": null, "api_key_env": "MOCK_KEY", "base_url": "PROVIDER_URL/v1", "cache_key": false, "fallback": [], "instructions": null, "key": "large", "name": "large", "params": {}, "price": {"base": {"cache_read": "0.3", "cache_write": "3.75", "cache_write_12h": "3.75", "cache_write_1h": "3.75", "input": "3.0", "output": "15.0"}, "service_tiers": [], "surcharges": [], "tiers": [], "web_search": null}, "protocol": "openai", "provider": "mock", "responses": true, "retries": 0, "timeout": 600}}');
CREATE TABLE notes (
	name VARCHAR NOT NULL, 
	at DOUBLE NOT NULL, 
	value VARCHAR NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "notes" VALUES('config',1.79822033878467559811e+09,'{"configs":["73716ef7a3eadaf51aea2c8a","0341b890f90bc08ec4a5998d"],"questions":0,"is_answered":true}');
CREATE TABLE plans (
	agent VARCHAR NOT NULL, 
	version INTEGER NOT NULL, 
	"plan" VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	PRIMARY KEY (agent)
);
INSERT INTO "plans" VALUES('research',12,'{"champion":{"planner":"large","solver":"large"},"shares":[{"combo":{"planner":"small","solver":"large"},"share":0.5,"reason":"canary"}],"evicted":{},"version":12,"segments":{}}','{"champion":{"planner":"large","solver":"large"},"former":[],"first_champion":{"planner":"large","solver":"large"},"challenge":{"combo":{"planner":"small","solver":"large"},"arm":"cfe4c5959f086d0cf92ece55","stage":"canary","since":1798220340.2847095,"comparison":null,"purpose":"live","duel":{"alpha":0.025,"cursor":[1798220340.543012,24],"challenger":{"sessions":1,"score":{"count":1.0,"total":1.0,"squares":1.0},"cost_usd":{"count":1.0,"total":0.0006,"squares":3.5999999999999994e-7},"latency_s":{"count":1.0,"total":0.0013747215270996094,"squares":1.889859277071082e-6},"penalty":{"count":1.0,"total":0.0,"squares":0.0},"errors":{"count":1.0,"total":0.0,"squares":0.0},"unpaired":{"count":0.0,"total":0.0,"squares":0.0},"zeros_owed":0.0},"champion":{"sessions":1,"score":{"count":1.0,"total":0.0,"squares":0.0},"cost_usd":{"count":0.0,"total":0.0,"squares":0.0},"latency_s":{"count":0.0,"total":0.0,"squares":0.0},"penalty":{"count":0.0,"total":0.0,"squares":0.0},"errors":{"count":0.0,"total":0.0,"squares":0.0},"unpaired":{"count":0.0,"total":0.0,"squares":0.0},"zeros_owed":0.0},"gains":{"moments":{"count":1.0,"total":1.0,"squares":1.0},"weights":{"40":1.0}},"scored":{"count":2.0,"total":2.0,"squares":2.0},"unmatched":1,"looks_back":false,"waiting":[]}},"frozen":false,"seen":{"roles":{"planner":["large","small"],"solver":["large"]},"identities":{"large":"6d4428728e6dcdef7b974f34","small":"d81d186f7f83a4ee39595d29"},"prices":{"large":{"input":3.0,"output":15.0,"cache_read":0.3,"cache_write":3.75,"cache_write_1h":3.75,"cache_write_12h":3.75},"small":{"input":0.3,"output":1.5,"cache_read":0.3,"cache_write":0.3,"cache_write_1h":0.3,"cache_write_12h":0.3},"all models":{"digest":"fc264705aefef76e2cd20162"}},"version":"","objective":{"tolerance":0.01},"eval_set":null,"harness":"29423b36c4a69c5eb483918e","rubric":""},"due":[],"search":null,"searches":1,"retry":null,"problem":null,"barred":[],"evicted":{},"sighted":{},"recheck_due":false,"searched_at":1798220338.6857092,"rechecked_at":1798220338.6857092,"capped_until":0.0,"contenders":[],"stale":{},"regressions":{},"live":{"pace":{"source":"feedback","has_scores":true,"wait_s":0,"longest_s":3600,"takes_s":0.018291711807250977},"scored_share":1.0,"starved":false,"over_budget":false,"since":0.0,"survey":{"evidence":16,"weights":[[{"planner":"small","solver":"large"},1.0]],"leader":{"combo":{"planner":"small","solver":"large"},"score":0.941907620442759,"cost_usd":0.0006123030723720916,"latency_s":0.0017624600707616786,"gain":0.8745243657788779,"bar":-0.1,"chance":1.0},"challenger":{"combo":{"planner":"small","solver":"large"},"score":0.941907620442759,"cost_usd":0.0006123030723720916,"latency_s":0.0017624600707616786,"gain":0.8745243657788779,"bar":-0.1,"chance":1.0},"prospect":{"combo":{"planner":"small","solver":"large"},"score":0.941907620442759,"cost_usd":0.0006123030723720916,"latency_s":0.0017624600707616786,"gain":0.8745243657788779,"bar":-0.1,"chance":1.0},"score_variance":0.0625,"out_of_reach":false},"next_survey_at":1798220340.6857736,"watch":{"arm":"98f16a11f9bbbe8b53421c3c","usage_cursor":[1798220340.422931,23],"score_cursor":[1798220340.422931,23],"series":{"errors":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798220339.1109066,"values":{"count":6.0,"total":0.0,"squares":0.0}}]},"cost":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798220339.1109066,"values":{"count":6.0,"total":0.036,"squares":0.00021600000000000002}}]},"log cost":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798220339.1109066,"values":{"count":6.0,"total":-30.694974941848567,"squares":157.03024778011857}}]},"latency":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798220339.1109066,"values":{"count":6.0,"total":0.009887218475341797,"squares":0.000024991178179334383}}]},"log latency":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798220339.1109066,"values":{"count":6.0,"total":-8.278415359021823,"squares":11.422163012625514}}]},"quality":{"earlier":{"count":0.0,"total":0.0,"squares":0.0},"buckets":[{"since":1798220339.1109066,"values":{"count":6.0,"total":0.0,"squares":0.0}}]}},"repriced_at":0.0},"serves_since":1798220336.6884155,"tests":1,"given_up":0.0,"resting":{},"outvoted":[],"repricing":[],"unfit":[],"forgiven_at":0.0},"segments":{},"segment_search":null}');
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
INSERT INTO "searches" VALUES(1,'research',1,5000000000,93000000,1.79822033672315144533e+09,1.79822033853276395803e+09,'{"terms":"77ff8d8f1bcc8d38bcac192c","findings":{"best":{"planner":"large","solver":"large"},"estimate":{"score":0.9899209916798072,"cost_usd":0.012,"latency_s":0.013665390014648438},"comparison":null,"stop_reason":"settled","trials":10,"reused":0,"failed":0,"unmeasured":0,"spent_usd":0.093,"problem":null,"contenders":[],"shifts":[],"segments":{}}}');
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
INSERT INTO "sessions" VALUES(1,'research','eval-118c12d363e50a804da045e1','','{"planner":"small","solver":"large"}','915f0bf608c67362fde3a76a','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'0d9771d0d0e9a96fd42afa38b66f70089b692b680030d4414d6fc01cd9d910f8',1.79822033814708733554e+09,1.79822033814708733554e+09,NULL,1.79822033821791696546e+09,0.0,1.7982203382247722149e+09,2,2,0,0,NULL,6600000,0,1.704311370849609375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(2,'research','eval-468a4d21668c7d2dd1b91bc4','','{"planner":"small","solver":"large"}','915f0bf608c67362fde3a76a','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'80d14f2c533520127e1dc08125d23b12b48d87316b5a7645e0db86fed7ca22a0',1.79822033826875090603e+09,1.79822033826875090603e+09,NULL,1.79822033837088894841e+09,0.0,1.79822033837780475618e+09,2,2,0,0,NULL,6600000,0,3.7339687347412109375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(3,'research','eval-cb8415b756252e05a941e232','','{"planner":"small","solver":"large"}','915f0bf608c67362fde3a76a','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'33bafe00dc4637d85b41ab1fb44f5b6d2a0e3fcaa18d8404c35ef78704525910',1.79822033826963233954e+09,1.79822033826963233954e+09,NULL,1.79822033835408258439e+09,0.0,1.79822033836487531668e+09,2,2,0,0,NULL,6600000,0,3.243541717529296875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(4,'research','eval-ac63524e8d71d9cd8bfb421c','','{"planner":"small","solver":"large"}','915f0bf608c67362fde3a76a','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'9e2429231a773f04ea4824b67a85f88167fa5f847fd844d511d87895345e10c1',1.79822033826886963844e+09,1.79822033826886963844e+09,NULL,1.79822033835957098002e+09,0.0,1.79822033837360811228e+09,2,2,0,0,NULL,6600000,0,2.789402008056640625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(5,'research','eval-4afff055833e7cbf6262db89','','{"planner":"large","solver":"large"}','b58e5bc3377b9aefc7fb666f','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'8d53b6120924b5c62138b03563694ed0e561d5938ef10c30a3af5d101cd38f68',1.79822033826850914955e+09,1.79822033826850914955e+09,NULL,1.79822033836227202418e+09,0.0,1.79822033837429499621e+09,2,2,0,0,NULL,12000000,0,1.66990756988525390625e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(6,'research','eval-e773dea9a76cf76c44bf2516','','{"planner":"small","solver":"large"}','915f0bf608c67362fde3a76a','eval',0,'{"planner":"small","solver":"large"}','eval','cfe4c5959f086d0cf92ece55',NULL,0,1.0,0,1,'95cb7bcd31fb20a9a896f0c19ab8c8742e3305958b7c1387e4f131a3e0ca0696',1.79822033840364670746e+09,1.79822033840364670746e+09,NULL,1.79822033845070815088e+09,0.0,1.79822033845756149286e+09,2,2,0,0,NULL,6600000,0,1.40883922576904296875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(7,'research','eval-bb940f5db5aae6846593e552','','{"planner":"large","solver":"large"}','b58e5bc3377b9aefc7fb666f','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'6087fff9bbe4a57419d6d57030286c651a8cf2b5a7f6a935fa813fe461ed704f',1.79822033842951798437e+09,1.79822033842951798437e+09,NULL,1.79822033847547960282e+09,0.0,1.79822033848466491696e+09,2,2,0,0,NULL,12000000,0,1.59366130828857421875e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(8,'research','eval-b185c1cbc1f1b614b1a17642','','{"planner":"large","solver":"large"}','b58e5bc3377b9aefc7fb666f','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'ab002ca660af16fcc4de5cc8ed9911acb6e926eff2aa408ea02ff928a10026c5',1.79822033842966461179e+09,1.79822033842966461179e+09,NULL,1.798220338480556488e+09,0.0,1.79822033849161505699e+09,2,2,0,0,NULL,12000000,0,1.572132110595703125e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(9,'research','eval-a60cb65927e782d48a500aa2','','{"planner":"large","solver":"large"}','b58e5bc3377b9aefc7fb666f','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'bc908cac48e4888c3870f0e6e69c1082bb627928f55fee7fb98e65b127ca9d18',1.7982203384298276901e+09,1.7982203384298276901e+09,NULL,1.79822033847103881836e+09,0.0,1.79822033847472906114e+09,2,2,0,0,NULL,12000000,0,1.32558345794677734375e-02,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(10,'research','eval-ae9e6044ec333ff34a087cd0','','{"planner":"large","solver":"large"}','b58e5bc3377b9aefc7fb666f','eval',0,'{"planner":"large","solver":"large"}','eval','98f16a11f9bbbe8b53421c3c',NULL,0,1.0,0,1,'8f699d2c56cdaef6b600dc32c77a2a9d450f962c08dcf89992fb52faf589ab5f',1.79822033847303152081e+09,1.79822033847303152081e+09,NULL,1.79822033849162411693e+09,0.0,1.79822033850150108337e+09,2,2,0,0,NULL,12000000,0,6.7141056060791015625e-03,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(11,'research','open','','{"planner":"small","solver":"large"}','915f0bf608c67362fde3a76a','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,3,0.5,1,NULL,NULL,1.79822033893930792805e+09,1.79822033893930792805e+09,NULL,1.79822033895148539542e+09,0.0,NULL,1,0,0,0,NULL,6000000,0,0.00691533088684082,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(12,'research','user-0','','{"planner":"small","solver":"large"}','915f0bf608c67362fde3a76a','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,3,0.5,1,NULL,NULL,1.79822033895282888411e+09,1.79822033895282888411e+09,NULL,1.79822033895943760874e+09,0.0,1.79822033897717022893e+09,1,0,0,0,NULL,600000,0,5.368709564208984375e-03,1.0,1.79822033896275424954e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(13,'research','user-1','','{"planner":"large","solver":"large"}','b58e5bc3377b9aefc7fb666f','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,3,0.5,1,NULL,NULL,1.79822033911090660091e+09,1.79822033911090660091e+09,NULL,1.79822033911470699311e+09,0.0,1.79822033912672471999e+09,1,0,0,0,NULL,6000000,0,1.2457370758056640625e-03,0.0,1.79822033911985659599e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(14,'research','user-2','','{"planner":"small","solver":"large"}','915f0bf608c67362fde3a76a','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,4,0.5,1,NULL,NULL,1.79822033924437570573e+09,1.79822033924437570573e+09,NULL,1.79822033924886393553e+09,0.0,1.7982203392626674175e+09,1,0,0,0,NULL,600000,0,1.17015838623046875e-03,1.0,1.7982203392550246716e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(15,'research','user-3','','{"planner":"small","solver":"large"}','915f0bf608c67362fde3a76a','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,5,0.5,1,NULL,NULL,1.79822033937656497958e+09,1.79822033937656497958e+09,NULL,1.79822033937889695165e+09,0.0,1.7982203393841342926e+09,1,0,0,0,NULL,600000,0,1.1408329010009765625e-03,1.0,1.79822033938083267212e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(16,'research','user-4','','{"planner":"large","solver":"large"}','b58e5bc3377b9aefc7fb666f','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,6,0.5,1,NULL,NULL,1.79822033950886201857e+09,1.79822033950886201857e+09,NULL,1.79822033951100564001e+09,0.0,1.79822033952269268036e+09,1,0,0,0,NULL,6000000,0,1.0406970977783203125e-03,0.0,1.79822033951282644276e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(17,'research','user-5','','{"planner":"large","solver":"large"}','b58e5bc3377b9aefc7fb666f','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,6,0.5,1,NULL,NULL,1.79822033964266514774e+09,1.79822033964266514774e+09,NULL,1.79822033964474749558e+09,0.0,1.79822033965442037582e+09,1,0,0,0,NULL,6000000,0,1.0869503021240234375e-03,0.0,1.79822033964663243292e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(18,'research','user-6','','{"planner":"large","solver":"large"}','b58e5bc3377b9aefc7fb666f','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,7,0.5,1,NULL,NULL,1.79822033976836323735e+09,1.79822033976836323735e+09,NULL,1.79822033977060294156e+09,0.0,1.79822033977870416642e+09,1,0,0,0,NULL,6000000,0,1.168727874755859375e-03,0.0,1.79822033977293610574e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(19,'research','user-7','','{"planner":"small","solver":"large"}','915f0bf608c67362fde3a76a','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,8,0.5,1,NULL,NULL,1.7982203399006445408e+09,1.7982203399006445408e+09,NULL,1.79822033990381550784e+09,0.0,1.79822033991066956523e+09,1,0,0,0,NULL,600000,0,1.2187957763671875e-03,1.0,1.79822033990603113171e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(20,'research','user-8','','{"planner":"small","solver":"large"}','915f0bf608c67362fde3a76a','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,8,0.5,1,NULL,NULL,1.79822034002420187001e+09,1.79822034002420187001e+09,NULL,1.79822034002637457851e+09,0.0,1.7982203400347075462e+09,1,0,0,0,NULL,600000,0,0.00106048583984375,1.0,1.79822034002811288831e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(21,'research','user-9','','{"planner":"large","solver":"large"}','b58e5bc3377b9aefc7fb666f','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,9,0.5,1,NULL,NULL,1.79822034014954495431e+09,1.79822034014954495431e+09,NULL,1.79822034015487909313e+09,0.0,1.79822034016046619414e+09,1,0,0,0,NULL,6000000,0,4.33444976806640625e-03,0.0,1.79822034015704226494e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(22,'research','user-10','','{"planner":"small","solver":"large"}','915f0bf608c67362fde3a76a','explore',0,'{"planner":"small","solver":"large"}','explore','cfe4c5959f086d0cf92ece55',NULL,9,0.5,1,NULL,NULL,1.79822034027528023718e+09,1.79822034027528023718e+09,NULL,1.7982203402775864601e+09,0.0,1.79822034028890466689e+09,1,0,0,0,NULL,600000,0,1.059055328369140625e-03,1.0,1.79822034027946925163e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(23,'research','user-11','','{"planner":"large","solver":"large"}','b58e5bc3377b9aefc7fb666f','champion',0,'{"planner":"large","solver":"large"}','champion','98f16a11f9bbbe8b53421c3c',NULL,10,0.5,1,NULL,NULL,1.79822034042293095587e+09,1.79822034042293095587e+09,NULL,1798220340.42502,0.0,1.79822034042957448959e+09,1,0,0,0,NULL,6000000,0,1.0106563568115234375e-03,0.0,1.79822034042691159243e+09,NULL,0,NULL,NULL,NULL,NULL);
INSERT INTO "sessions" VALUES(24,'research','user-12','','{"planner":"small","solver":"large"}','915f0bf608c67362fde3a76a','canary',0,'{"planner":"small","solver":"large"}','canary','cfe4c5959f086d0cf92ece55',NULL,11,0.5,1,NULL,NULL,1.79822034054301190374e+09,1.79822034054301190374e+09,NULL,1.79822034054598522186e+09,0.0,1.79822034055724716181e+09,1,0,0,0,NULL,600000,0,1.374721527099609375e-03,1.0,1.7982203405488817691e+09,NULL,0,NULL,NULL,NULL,NULL);
CREATE TABLE sightings (
	agent VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	subject VARCHAR NOT NULL, 
	scope VARCHAR NOT NULL, 
	value VARCHAR NOT NULL, 
	first_at DOUBLE NOT NULL, 
	PRIMARY KEY (agent, kind, subject, scope, value)
);
INSERT INTO "sightings" VALUES('research','served_model','large','6d4428728e6dcdef7b974f34 stream','m',1798220338.94457);
INSERT INTO "sightings" VALUES('research','served_model','small','d81d186f7f83a4ee39595d29 whole','small',1.79822033895406889914e+09);
INSERT INTO "sightings" VALUES('research','served_model','large','6d4428728e6dcdef7b974f34 whole','large',1.79822033911346125601e+09);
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
	breach VARCHAR, 
	budgets VARCHAR NOT NULL, 
	demand VARCHAR NOT NULL, 
	PRIMARY KEY (serial), 
	CONSTRAINT uq_trials_cell UNIQUE (agent, arm, item_hash, repeat)
);
INSERT INTO "trials" VALUES(1,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','4','584a1a2a5a2a8a0f5a7f7a89',0,1,'eval-118c12d363e50a804da045e1','answered','"no idea"',0.0,NULL,'7043a665669c84b63b42fff7','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.704311370849609375e-02,1.79822033824297523494e+09,NULL,'','{}');
INSERT INTO "trials" VALUES(2,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','5','fec1fa122d37361441953071',0,1,'eval-cb8415b756252e05a941e232','answered','"no idea"',0.0,NULL,'3dc3180a3a8952ba73214e03','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,3.243541717529296875e-02,1.79822033838711786268e+09,NULL,'','{}');
INSERT INTO "trials" VALUES(3,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','4','584a1a2a5a2a8a0f5a7f7a89',0,1,'eval-4afff055833e7cbf6262db89','answered','"answer 4"',1.0,NULL,'7043a665669c84b63b42fff7','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.66990756988525390625e-02,1.79822033839185333251e+09,NULL,'','{}');
INSERT INTO "trials" VALUES(4,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','1','c8c6ac7dde31e6485c6808f1',0,1,'eval-ac63524e8d71d9cd8bfb421c','answered','"no idea"',0.0,NULL,'10a05eae026359d6321551a5','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,2.789402008056640625e-02,1.79822033839382505412e+09,NULL,'','{}');
INSERT INTO "trials" VALUES(5,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','0','eec854f714c606728d8adc3f',0,1,'eval-468a4d21668c7d2dd1b91bc4','answered','"no idea"',0.0,NULL,'bf710909a7a55204426c2f10','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,3.7339687347412109375e-02,1.79822033840057039257e+09,NULL,'','{}');
INSERT INTO "trials" VALUES(6,'research','cfe4c5959f086d0cf92ece55','{"planner":"small","solver":"large"}','2','21a0af70f90e585a1688fc0d',0,1,'eval-e773dea9a76cf76c44bf2516','answered','"no idea"',0.0,NULL,'d05824f7ae94b3e6f92de061','[{"role":"planner","model":"small","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',6600000,1.40883922576904296875e-02,1.7982203384668602943e+09,NULL,'','{}');
INSERT INTO "trials" VALUES(7,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','5','fec1fa122d37361441953071',0,1,'eval-a60cb65927e782d48a500aa2','answered','"answer 5"',1.0,NULL,'3dc3180a3a8952ba73214e03','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.32558345794677734375e-02,1.79822033849251198761e+09,NULL,'','{}');
INSERT INTO "trials" VALUES(8,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','0','eec854f714c606728d8adc3f',0,1,'eval-bb940f5db5aae6846593e552','answered','"answer 0"',1.0,NULL,'bf710909a7a55204426c2f10','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.59366130828857421875e-02,1.79822033849413561823e+09,NULL,'','{}');
INSERT INTO "trials" VALUES(9,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','1','c8c6ac7dde31e6485c6808f1',0,1,'eval-b185c1cbc1f1b614b1a17642','answered','"answer 1"',1.0,NULL,'10a05eae026359d6321551a5','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,1.572132110595703125e-02,1.79822033849551892285e+09,NULL,'','{}');
INSERT INTO "trials" VALUES(10,'research','98f16a11f9bbbe8b53421c3c','{"planner":"large","solver":"large"}','2','21a0af70f90e585a1688fc0d',0,1,'eval-ae9e6044ec333ff34a087cd0','answered','"answer 2"',1.0,NULL,'d05824f7ae94b3e6f92de061','[{"role":"planner","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}},{"role":"solver","model":"large","usage":{"input_tokens":1000,"output_tokens":200,"cache_read_tokens":0,"cache_write_tokens":0,"cache_write_1h_tokens":0,"reasoning_tokens":0,"cache_write_12h_tokens":0,"parts":null}}]',12000000,6.7141056060791015625e-03,1.79822033851281213763e+09,NULL,'','{}');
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
