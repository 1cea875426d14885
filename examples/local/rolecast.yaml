# run.py fills in the addresses and names of your servers. To serve this file yourself, edit them here.
providers:
  small: {protocol: openai, base_url: "http://127.0.0.1:8081/v1"}
  large: {protocol: openai, base_url: "http://127.0.0.1:8082/v1"}
models:
  # A local model sends no bill. These prices stand for its share of the machine: the large one costs three times more.
  small: {provider: small, price: {input: 0.1, output: 0.1}}
  large: {provider: large, price: {input: 0.3, output: 0.3}}
agents:
  travel:
    roles:
      reader: [small, large]
      geographer: [small, large]
    eval:
      dataset: cases.jsonl
      run: [python, agent.py]
      scorer: contains
      budget_usd: 0.05
      concurrency: 1
    guard: {sessions: 0} # The example has too little live traffic for a canary.
    interval: 1s
