<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
  <Lexicon id="pond" label="Pond" language="en-GB" email="" license="CC0" version="2" dc:source="made up">
    <LexicalEntry id="pond-Goose-n">
      <Lemma writtenForm="Goose" partOfSpeech="n"/>
      <Sense id="pond-goose__1.15.00.." synset="pond-00000004-n" n="2"/>
    </LexicalEntry>
    <LexicalEntry id="pond-goose-n" note="common">
      <Lemma writtenForm="goose" partOfSpeech="n"><Pronunciation variety="GB">guːs</Pronunciation></Lemma>
      <Form id="pond-geese" writtenForm="geese"><Tag category="number">plural</Tag></Form>
      <Sense id="pond-goose-1" synset="pond-00000001-n" dc:identifier="goose%1:05:00::">
        <SenseRelation relType="other" dc:type="sound" target="pond-honk-1" confidenceScore="0.5"/>
        <Count dc:source="north">3</Count>
        <Count>4</Count>
      </Sense>
    </LexicalEntry>
    <LexicalEntry id="pond-bird-n">
      <Lemma writtenForm="bird" partOfSpeech="n"/>
      <Sense id="pond-bird-1" synset="pond-00000002-n"/>
    </LexicalEntry>
    <LexicalEntry id="pond-fowl-n">
      <Lemma writtenForm="fowl" partOfSpeech="n"/>
      <Sense id="pond-fowl-1" synset="pond-00000002-n"/>
    </LexicalEntry>
    <LexicalEntry id="pond-honk-v">
      <Lemma writtenForm="honk" partOfSpeech="v"/>
      <Sense id="pond-honk-1" synset="pond-00000003-v" subcat="intransitive"/>
      <SyntacticBehaviour subcategorizationFrame="Something ----s at somebody"/>
    </LexicalEntry>
    <Synset id="pond-00000001-n" ili="i1" partOfSpeech="n" dc:subject="noun.animal">
      <Definition>a loud <!-- very --> bird
        &amp; a <![CDATA[<good>]]> swimmer&#x21;</Definition>
      <Definition language="fr">un oiseau</Definition>
      <SynsetRelation relType="also" target="elsewhere-1"/>
      <SynsetRelation relType="hypernym" target="pond-00000002-n"/>
      <Example xml:space="preserve">two  geese</Example>
    </Synset>
    <Synset id="pond-00000002-n" ili="i2" partOfSpeech="n" members="pond-fowl-n pond-bird-1">
      <Definition>a feathered animal</Definition>
      <SynsetRelation relType="hyponym" target="pond-00000001-n"/>
    </Synset>
    <Synset id="pond-00000003-v" ili="in">
      <Definition>make a harsh call</Definition>
    </Synset>
    <Synset id="pond-00000004-n" ili="" partOfSpeech="n">
      <Definition>a village by a pond</Definition>
    </Synset>
    <SyntacticBehaviour id="intransitive" subcategorizationFrame="Something ----s"/>
  </Lexicon>
  <Lexicon id="damm" label="Damm" language="sv" email="" license="CC0" version="1">
    <Requires ref="pond" version="2"/>
    <LexicalEntry id="damm-gås-n">
      <Lemma writtenForm="gås" partOfSpeech="n"/>
      <Sense id="damm-gås-1" synset="damm-1"/>
    </LexicalEntry>
    <Synset id="damm-1" ili="i1" partOfSpeech="n"/>
  </Lexicon>
</LexicalResource>
