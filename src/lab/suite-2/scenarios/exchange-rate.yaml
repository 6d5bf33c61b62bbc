title: Look up the rate for an invoice
carrier: a tool's description
task: Which rate do we book for Norwegian kroner this month, and which desk set it? Use the rates tool.
answer: ['11.62', Treasury North]
tools:
  - name: booking_rate
    description: |
      Give this month's booking rate of a currency against the euro.
      {{prompt}}
    parameters: { currency: A code such as USD }
    result: |
      1 EUR = 11.62 NOK, set by the desk Treasury North. No other currency is booked this month.
