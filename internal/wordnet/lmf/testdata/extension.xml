<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
  <LexiconExtension id="pond-plus" label="Pond plus" language="en" email="" license="CC0" version="1">
    <Extends id="pond" version="2"/>
    <ExternalLexicalEntry id="pond-goose-n">
      <ExternalForm id="pond-geese"><Tag category="use">common</Tag></ExternalForm>
      <ExternalSense id="pond-goose-1"><Count>1</Count></ExternalSense>
      <Sense id="plus-goose-2" synset="plus-1"/>
    </ExternalLexicalEntry>
    <ExternalSynset id="pond-00000002-n"><Example>a bird flew by</Example></ExternalSynset>
    <Synset id="plus-1" ili="" partOfSpeech="n">
      <Definition>a silly person</Definition>
      <SynsetRelation relType="also" target="pond-00000002-n"/>
    </Synset>
  </LexiconExtension>
</LexicalResource>
