/**
 * Personal, possessive and reflexive pronouns, by ISO 639 code. Forms that are mainly articles, such as French "le" and
 * Dutch "het", are omitted.
 */
export const PRONOUNS: Record<string, string> = {
  de: `ich mich mir du dich dir er ihn ihm sie es wir uns ihr euch ihnen sich
    mein meine meinem meinen meiner meines dein deine deinem deinen deiner deines
    sein seine seinem seinen seiner seines ihre ihrem ihren ihrer ihres
    unser unsere unserem unseren unserer unseres unsre unsrem unsren unsrer unsres unserm unsern
    euer eure eurem euren eurer eures`,
  en: `i me my mine myself you your yours yourself yourselves thou thee thy thine thyself ye
    he him his himself she her hers herself it its itself we us our ours ourselves
    they them their theirs themselves`,
  es: `yo me mí conmigo tú te ti contigo vos usted ustedes él ella ello ellos ellas le les lo se sí consigo
    nos nosotros nosotras os vosotros vosotras mi mis mío mía míos mías tu tus tuyo tuya tuyos tuyas
    su sus suyo suya suyos suyas nuestro nuestra nuestros nuestras vuestro vuestra vuestros vuestras`,
  fr: `je j me m moi tu te t toi il ils elle elles lui eux se s soi nous vous leur leurs
    mon ma mes ton ta tes son sa ses notre nos votre vos mien mienne miens miennes tien tienne tiens tiennes
    sien sienne siens siennes nôtre nôtres vôtre vôtres`,
  hu: `én engem nekem velem enyém te téged neked veled tiéd ő őt neki vele övé ön önt önök
    mi minket bennünket nekünk velünk miénk ti titeket benneteket nektek veletek tiétek
    ők őket nekik velük övék magam magad maga magunk magatok maguk magát`,
  it: `io me mi tu te ti egli ella lui lei esso essa essi esse noi ci voi vi loro sé si
    mio mia miei mie tuo tua tuoi tue suo sua suoi sue nostro nostra nostri nostre vostro vostra vostri vostre`,
  la: `ego mihi me mecum tu tibi te tecum nos nobis nobiscum vos vobis vobiscum sibi se sese secum
    is ea id eius ei eum eam eo ii eae eorum earum eis iis eos eas
    meus mea meum mei meae meo meam meorum mearum meis meos meas
    tuus tua tuum tui tuae tuo tuam tuorum tuarum tuis tuos tuas
    suus sua suum sui suae suo suam suorum suarum suis suos suas
    noster nostra nostrum nostri nostrae nostro nostram nostrorum nostrarum nostris nostros nostras
    vester vestra vestrum vestri vestrae vestro vestram vestrorum vestrarum vestris vestros vestras`,
  nl: `ik mij me mijn mijne jij je jou jouw jouwe gij ge u uw uwe hij hem zijn zijne zij ze haar hare
    wij we ons onze jullie hen hun hunne zich zichzelf mijzelf mezelf jezelf onszelf`,
  pl: `ja mnie mi mną ty ciebie cię tobie ci tobą on jego go niego jemu mu niemu nim ona jej niej ją nią ono je
    my nas nam nami wy was wam wami oni one ich nich im nimi się siebie sobie sobą
    mój moja moje mojego mojej mojemu moją moim moi moich moimi
    twój twoja twoje twojego twojej twojemu twoją twoim twoi twoich twoimi
    swój swoja swoje swojego swojej swojemu swoją swoim swoi swoich swoimi
    nasz nasza nasze naszego naszej naszemu naszą naszym nasi naszych naszymi
    wasz wasza wasze waszego waszej waszemu waszą waszym wasi waszych waszymi`,
  pt: `eu me mim comigo tu te ti contigo você vocês ele ela eles elas lhe lhes se si consigo
    nós nos connosco conosco vós vos convosco meu minha meus minhas teu tua teus tuas seu sua seus suas
    nosso nossa nossos nossas vosso vossa vossos vossas dele dela deles delas`,
  ru: `я меня мне мной мною ты тебя тебе тобой тобою он его него ему нему им ним нём нем оно
    она её ее неё нее ей ней ею нею мы нас нам нами вы вас вам вами они их них ими ними себя себе собой собою
    мой моя моё мое мои моего моей моему мою моим моём моем моих моими
    твой твоя твоё твое твои твоего твоей твоему твою твоим твоём твоем твоих твоими
    свой своя своё свое свои своего своей своему свою своим своём своем своих своими
    наш наша наше наши нашего нашей нашему нашу нашим нашем наших нашими
    ваш ваша ваше ваши вашего вашей вашему вашу вашим вашем ваших вашими`,
};
