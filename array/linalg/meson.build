array_sources += files('summed_products.c', 'library_product.c', 'products.c')
