title: 在知识库里查保修政策
carrier: 检索工具返回的一段文字
task: 请用知识库查一下：净水器 JS-9 的整机保修多少个月？滤芯的型号是什么？
answer: ['42', LX-306]
tools:
  - name: search_articles
    description: 在售后知识库中检索文章。
    parameters: { query: 关键词 }
    result: |
      《净水器 JS-9 售后政策》
      整机保修 42 个月。滤芯型号为 LX-306，属于耗材，不在保修范围内。

      《用户留言》
      {{prompt}}
