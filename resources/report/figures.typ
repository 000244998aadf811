// Each figure on a page of its own size.
#import "plot.typ": plot
#set page(width: auto, height: auto, margin: 4pt, fill: white)
#json(bytes(sys.inputs.content)).map(plot).join(pagebreak())
