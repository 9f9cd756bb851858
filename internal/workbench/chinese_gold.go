package workbench

const goldLayouts = `A file has a sentence a line: words with spaces between, as in SIGHAN's data;
words such as 茶(Na); or a tree of the Sinica Treebank. A file whose name ends
in .conllu is CoNLL-U, and its fifth column counts if it holds CKIP's tags.`
