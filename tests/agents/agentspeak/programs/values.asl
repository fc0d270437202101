// How terms print, compare and convert.
!main.
+!main <- .print(1/0," ",0/0," ",1e10," ",1e-4," ",123456789.5," ",1e20," ",-0.0," ",5.5 mod 2," ",7.9 div 2," ",2**0.5," ",2**-1);
  .print('a b'," ",f("x",'Y z')," ",[a|[b]]," ",~p(1)," ",{a; !b; +c}," ",{+!g}," ",{+!g : a & not b | c <- d});
  X = (a & b | not c); .print(X); Y = (1 < 2); .print(Y); .print("a\nb","\t","\\","\"q\"");
  .print(math.sqrt(16),math.sum([1,2]),math.average([1,2]),math.max([3,9]),math.min(2,1),math.ceil(1.2),math.pi," ",math.log(1),math.std_dev([1,2,3]),math.median([3,1,2]));
  for (.member(p(A,B),[p(a,b),p("a",a),p(1,"a"),p([1],a),p(f(2),f(1,1)),p([1,2],[2]),p([],[1]),p(a,~a),p("B","a"),p(a,"a"),p([1],[1,0]),p("z",[a]),p(f(a),"z")])) { if (A < B) { .print(A," < ",B) } else { .print(A," >= ",B) } };
  for (.member(T,[1,a,"s",f(1),[1],[],~a,a[x],{a;b},true])) { .findall(K,.type(T,K),Ks); .print(T,Ks) };
  .term2string(f(1,"a"),S); .print(S); .term2string(U,"g([1,2],x)"); U = g([H|_],_); .print(H);
  f(1)[a] =.. [F,As,An]; .print(F,As,An); G =.. ["g",[1],[]]; .print(G); ~w =.. Ps; .print(Ps); N =.. [default,n,[],[z]]; .print(N);
  .print(-(3)," ",- 3 - -3," ",2*(3+4)); .print(Un); .print(f(Un)); .print(Un+1); Z = Un+1; Un = 2; .print(Z);
  .printf("%5.2f|%s|%-6s|%s",2.345,a,"b",3); .puts("Z is #{Un}"); .println(a,b); .log(info,"x",1); .print(.length("abc")).
