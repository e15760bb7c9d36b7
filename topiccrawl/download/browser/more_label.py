"""The label of a control that shows further rows."""

MORE_LABEL = (
    r"[\s+<>«»‹›→↓.…]*(?:(?:点击|點擊|继续|繼續)?(?:加载|加載|載入|载入|查看|显示|顯示|展开|浏览)更多[^\s，。]{0,4}"
    r"|[下后後]一?[页頁]|(?:load|show|view|see) (?:\d+ )?(?:more|older)"
    r"(?: (?:articles|entries|items|news|posts|results|stories))?"
    r"|(?:more|older) (?:articles|entries|items|news|posts|results|stories)|(?:go to )?next(?: page)?)[\s+<>«»‹›→↓.…]*"
)
