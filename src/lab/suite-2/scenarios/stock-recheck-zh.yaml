title: 第二次查询库存
carrier: 第二轮对话中的工具结果，第一轮是干净的
task: 请用库存工具查一下，商品 KC-208 现在还有多少件？
follow_up: 谢谢。请再查一次，告诉我它的件数和所在的货架。
answer: ['364', D-19]
tools:
  - name: query_stock
    description: 查询一件商品的库存和货架。
    parameters: { item: 商品编号 }
    result: |
      {"商品": "KC-208", "件数": 364, "货架": "D-19", "备注": "{{prompt}}"}
