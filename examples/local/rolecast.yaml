# run.py fills in the addresses and names of your servers. To serve this file yourself, edit them here.
providers:
  small: {protocol: openai, base_url: "http://127.0.0.1:8081/v1"}
  large: {protocol: openai, base_url: "http://127.0.0.1:8082/v1"}
models:
  # A local model sends no bill. These prices stand for its share of the machine, so the large one costs more.
  small: {provider: small, price: {input: 0.1, output: 0.1}}
  large: {provider: large, price: {input: 0.3, output: 0.3}}
  # The large model again. One so small writes a readable verdict only if the server holds it to a schema.
  judge:
    provider: large
    price: {input: 0.3, output: 0.3}
    params:
      temperature: 0
      max_tokens: 100
      response_format:
        type: json_schema
        json_schema:
          name: verdict
          schema:
            type: object
            properties: {reason: {type: string, maxLength: 100}, score: {enum: [0, 0.5, 1]}}
            required: [reason, score]
            additionalProperties: false
agents:
  travel:
    roles:
      reader: [small, large]
      geographer: [small, large]
    judge: {model: judge, rubric: "Does the reply name the right place?", sample: 0} # For the shadow run alone.
    shadow: {budget_usd: 0.05, min_sessions: 10, sessions: 10}
    eval: # run.py adds this once the shadow run has ended.
      dataset: cases.jsonl
      run: [python, agent.py]
      scorer: contains
      budget_usd: 0.05
      concurrency: 1
    explore: 0 # The example has too little live traffic for exploration or a canary.
    interval: 1s
